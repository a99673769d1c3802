- id: scene-fmt
  name: scene fmt --check
  description: Fails if a scene is not formatted, and shows what would change.
  entry: scene fmt --check
  language: rust
  files: \.scene$

- id: scene-check
  name: scene check
  description: Fails if any scene has an error, or an expectation that does not hold.
  entry: scene check
  language: rust
  files: \.scene$
  pass_filenames: false
