name: unskip
description: Gate a test run on the list of known failures, record it, and propose the skips that can go.
inputs:
  task:
    description: "`gate` judges and records a run, `sweep` keeps one pull request up to date, and `prove` only adds proof."
    default: gate
  run:
    description: For `gate`, a bash script that runs the tests. The gate explains its exit status.
  results:
    description: For `gate`, the result files, one name or glob a line.
  record:
    description: For `gate`, `default-branch` or `never`.
    default: default-branch
  tags:
    description: The tags of this leg of a matrix, as in `os=linux config=cuda`.
  shard:
    description: For `gate` and `prove`, as in `2/8`.
  arguments:
    description: More arguments for `unskip ingest` or `unskip sweep`, quoted as for a shell.
  branch:
    description: For `sweep`, the branch of the pull request.
    default: unskip-sweep
  keep:
    description: For `sweep`, how many runs of each config stay whole on the remote. With 0 it is not trimmed.
    default: "0"
  directory:
    description: The folder to work in.
    default: .
  remote:
    description: Where the runs are kept, in place of the registry's `remote`. It may hold a password.
  token:
    description: Pushes the runs and the branch, and opens the pull request.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Install unskip
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install"'
    - name: Fetch the history
      shell: bash
      run: python3 -E "$GITHUB_ACTION_PATH/action/step.py" github fetch "$RUNNER_TEMP"
      env:
        UNSKIP_CI_TASK: ${{ inputs.task }}
        UNSKIP_CI_RUN: ${{ inputs.run }}
        UNSKIP_CI_RESULTS: ${{ inputs.results }}
        UNSKIP_CI_RECORD: ${{ inputs.record }}
        UNSKIP_CI_TAGS: ${{ inputs.tags }}
        UNSKIP_CI_SHARD: ${{ inputs.shard }}
        UNSKIP_CI_ARGUMENTS: ${{ inputs.arguments }}
        UNSKIP_CI_BRANCH: ${{ inputs.branch }}
        UNSKIP_CI_KEEP: ${{ inputs.keep }}
        UNSKIP_CI_DIRECTORY: ${{ inputs.directory }}
        UNSKIP_TOKEN: ${{ inputs.token }}
        UNSKIP_REMOTE: ${{ inputs.remote }}
    # The project's own code runs only here, so this step gets neither the token nor the remote.
    - name: Run the tests
      shell: bash
      run: python3 -E "$GITHUB_ACTION_PATH/action/step.py" github test "$RUNNER_TEMP"
    - name: Report
      shell: bash
      run: python3 -E "$GITHUB_ACTION_PATH/action/step.py" github report "$RUNNER_TEMP"
      env:
        UNSKIP_TOKEN: ${{ inputs.token }}
        UNSKIP_REMOTE: ${{ inputs.remote }}
