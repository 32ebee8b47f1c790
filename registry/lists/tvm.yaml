# The ONNX node tests that TVM's importer skips, everywhere or on one kind of target.
usual_path: '(^|/)test_forward\.py$'
usual_text: '^unsupported_onnx_tests\b'
format: strings
against: parameter
from: {file: $file}
within:
  unsupported_onnx_tests: skip
  target_skips: {from: {parameter: $key}}
