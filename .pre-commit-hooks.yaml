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
  # A scene may read any file, so no change is known to be harmless.
  always_run: true
  pass_filenames: false
