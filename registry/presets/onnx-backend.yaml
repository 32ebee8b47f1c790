# onnx.backend.test: test_cast_FLOAT_to_FLOAT16_cpu. Names rarely tell the op, dtype or opset;
# a catalog joined on `case` does.
rules:
  - '(?:^|::)(?<case>test_\w+)_(?<device>cpu|cuda)$'
  - '(?:^|::)(?<case>test_\w+)$'
  - '_(?:opset|ver)_?(?<opset>\d+)(?=_|$)'
  - '_(?<dtype>(?i:u?int(?:2|4|8|16|32|64)|bfloat16|float(?:16|32|64|[48]e\dm\d[a-z]*)?|fp16|double|bool|string))(?=_|$)'
