# MIGraphX's ONNX backend tests. Its lists hold unless the script is asked for one test by name.
usual_path: '(^|/)onnx_backend_test\.py$'
usual_text: '\bMIGraphXBackendTest\b'
format: onnx-backend
conditions: {testname: 'false'}
