# A file that runs ONNX's backend tests through onnx.backend.test.BackendTest.
usual_path: '\.py$'
usual_text:
  - 'onnx\.backend\.test\b|onnx\.backend import test\b|backend_test\.exclude\(|O(?i:nnx|rt)\w*BackendTest\('
  - '^[^#\n]*(\.exclude|(?<!pytest|mark)\.xfail)\('
format: strings
matches: regex
against: name
from: {file: $file}
within:
  exclude(): skip
  xfail(): xfail
  include(): allow
tests_made_by: '*BackendTest'
