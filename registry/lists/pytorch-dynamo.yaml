# PyTorch's expected failures under PYTORCH_TEST_WITH_DYNAMO=1. Its harness reports a failure as a skip, and a pass as
# the error "Unexpected success". Tests from CPython have its version and their file before the class.
usual_path: '(^|/)dynamo_expected_failures/?$'
format: folder
pattern: '^(?:CPython\d+-\w+-)?(?<test>.+)$'
against: Class.method
expect: xfail
shown_as: skip
only_some_runs: true
