# PyTorch's ONNX exporter tests, whose class names hold the opset and the mode:
# TestONNXRuntime_opset9_IRv4, TestONNXRuntime_opset_version_14_is_script_False_...
rules:
  - '_opset_?(?:version_)?(?<opset>\d+)[^:]*::'
  - '_IRv(?<ir_version>\d+)[^:]*::'
  - '_is_script_(?<is_script>True|False)[^:]*::'
  - '_keep_initializers_as_inputs_(?<keep_initializers_as_inputs>True|False)[^:]*::'
