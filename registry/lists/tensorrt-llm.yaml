# TensorRT-LLM's waived tests. A platform is a config: tag each run with its --test-prefix.
usual_path: '(^|/)test_lists/waives\.txt$'
format: pattern
pattern: '^(?:full:(?<config>[^/]+)/)?(?<test>[^#]+?) +(?<expect>SKIP|XFAIL|UNSTABLE|TIMEOUT)(?:(?: +|)\((?<reason>[^)]*)\).*)?$'
against: nodeid
wrapped: {unittest/: 'test_unittests.py::test_unittests_v2[{test}]'}
statuses: {SKIP: skip, XFAIL: xfail, UNSTABLE: none, TIMEOUT: none}
