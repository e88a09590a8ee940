name: In Debian
description: Runs a command in the checkout, in Debian 12 with CUDA's toolkit.
inputs:
  command:
    description: The command line
    required: true
runs:
  using: composite
  steps:
    - name: Make room for the toolkit, and build the image
      shell: bash
      run: |
        sudo rm -rf /usr/local/lib/android /usr/share/dotnet
        docker build --tag gabbro-ci "$GITHUB_ACTION_PATH"
    - name: Run
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
      run: docker run --rm --init --volume "$PWD:/gabbro" gabbro-ci bash -c "$COMMAND"
