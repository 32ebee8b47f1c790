spec:
  component: [sha]
  inputs:
    project:
      description: The path of the project that this component is in, as in `tools/unskip`. The job fetches its scripts from there.
    task:
      description: "`gate` judges and records a run, `sweep` keeps one merge request up to date, and `prove` only adds proof."
      options: [gate, sweep, prove]
      default: gate
    name:
      description: The job is called NAME-TASK.
      default: unskip
    stage:
      description: The job's stage.
      default: test
    run:
      description: For `gate`, a bash script that runs the tests. The gate explains its exit status.
      default: ""
    results:
      description: For `gate`, the result files, one name or glob a line.
      default: ""
    record:
      description: For `gate`, where its runs are recorded.
      options: [default-branch, never]
      default: default-branch
    tags:
      description: The tags of this leg of a matrix, as in `os=linux config=$CONFIG`.
      default: ""
    shard:
      description: For `gate` and `prove`, as in `$CI_NODE_INDEX/$CI_NODE_TOTAL`.
      default: ""
    arguments:
      description: More arguments for `unskip ingest` or `unskip sweep`, quoted as for a shell.
      default: ""
    branch:
      description: For `sweep`, the branch of the merge request.
      default: unskip-sweep
    keep:
      description: For `sweep`, how many runs of each config stay whole on the remote. With 0 it is not trimmed.
      type: number
      default: 0
    directory:
      description: The folder to work in.
      default: .
---
"$[[ inputs.name ]]-$[[ inputs.task ]]":
  stage: $[[ inputs.stage ]]
  rules:
    - if: $UNSKIP_CI_TASK == "gate" && $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $UNSKIP_CI_TASK == "gate" && $CI_PIPELINE_SOURCE != "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $UNSKIP_CI_TASK != "gate" && $CI_PIPELINE_SOURCE == "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  # Inputs reach the script only as variables, so that they stay text.
  variables:
    UNSKIP_CI_PROJECT: $[[ inputs.project ]]
    UNSKIP_CI_COMMIT: $[[ component.sha ]]
    UNSKIP_CI_TASK: $[[ inputs.task ]]
    UNSKIP_CI_RUN: {value: "$[[ inputs.run ]]", expand: false}
    UNSKIP_CI_RESULTS: $[[ inputs.results ]]
    UNSKIP_CI_RECORD: $[[ inputs.record ]]
    UNSKIP_CI_TAGS: $[[ inputs.tags ]]
    UNSKIP_CI_SHARD: $[[ inputs.shard ]]
    UNSKIP_CI_ARGUMENTS: {value: "$[[ inputs.arguments ]]", expand: false}
    UNSKIP_CI_BRANCH: $[[ inputs.branch ]]
    UNSKIP_CI_KEEP: $[[ inputs.keep ]]
    UNSKIP_CI_DIRECTORY: $[[ inputs.directory ]]
  script:
    # GitLab hands over only this file.
    - unskip_copy=$(mktemp -d)
    - git init -q "$unskip_copy"
    - >-
      git -C "$unskip_copy" fetch -q --depth 1
      "$CI_SERVER_PROTOCOL://gitlab-ci-token:$CI_JOB_TOKEN@$CI_SERVER_FQDN/$UNSKIP_CI_PROJECT.git" "$UNSKIP_CI_COMMIT"
    - git -C "$unskip_copy" checkout -q FETCH_HEAD
    - '"$unskip_copy/action/install"'
    - python3 -E "$unskip_copy/action/step.py" gitlab fetch "$unskip_copy"
    - python3 -E "$unskip_copy/action/step.py" gitlab test "$unskip_copy"
    - python3 -E "$unskip_copy/action/step.py" gitlab report "$unskip_copy"
  artifacts:
    when: always
    reports:
      codequality: unskip-quality.json
      junit: unskip-findings.xml
