# The tests that Keras skips with its OpenVINO backend. With any other backend the file is not read.
usual_path: '(^|/)excluded_concrete_tests\.txt$'
format: pattern
pattern: '^(?<test>.+)$'
matches: substring
against: nodeid
comment: none
ignore: '^#'
only_some_runs: true
