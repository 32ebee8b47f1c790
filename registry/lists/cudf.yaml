# The tests of pandas that cuDF masks, in the sets of its older plugin and the dicts of its newer one.
usual_path: '(^|/)(conftest-patch|pandas-testing-plugin)\.py$'
usual_text: '^NODEIDS_'
format: strings
against: nodeid
within:
  NODEIDS_THAT_FAIL*: xfail
  NODEIDS_THAT_XPASS*: skip
  NODEIDS_THAT_FLAKY*: skip
  NODEIDS_TO_SKIP: skip
  NODEIDS_PATHS_TO_SKIP: {expect: skip, matches: prefix}
