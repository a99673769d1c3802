name: scene check
description: Checks scenes and levels, annotates what fails, and keeps pictures of it.
branding:
  icon: grid
  color: green

inputs:
  paths:
    description: The scenes and folders to check, one on each line.
    default: .
  args:
    description: Further arguments for scene check, parted by spaces, such as "--shard 1/2".
    default: ""
  artifact:
    description: The name of the artifact for the pictures. Each job of a matrix needs its own.
    default: scene-pictures

runs:
  using: composite
  steps:
    - id: download
      name: Download scene
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/.github/action/download"'

    - id: cache
      if: steps.download.outputs.cache-key
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/scene/bin
        key: ${{ steps.download.outputs.cache-key }}

    - id: build
      name: Build scene
      if: steps.download.outputs.cache-key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/build"'

    # Saving here, and not at the end of the job, keeps the build even if the check fails.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/scene/bin
        key: ${{ steps.download.outputs.cache-key }}

    - id: check
      name: Check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/.github/action/check"'

    - if: ${{ !cancelled() && steps.check.outcome == 'failure' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/scene/pictures
        if-no-files-found: ignore
