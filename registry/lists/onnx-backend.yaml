# A file that runs ONNX's backend tests through onnx.backend.test.BackendTest.
usual_path: '(^|/)[^/]*(backend|onnx|test)[^/]*\.py$'
usual_text: '\A(?=[\s\S]*\bBackendTest\b)[\s\S]*?^[^#\n]*(\.exclude|(?<!pytest|mark)\.xfail)\('
format: strings
matches: regex
against: name
from: {file: $file}
within:
  exclude(): skip
  xfail(): xfail
  include(): allow
tests_made_by: '*BackendTest'
