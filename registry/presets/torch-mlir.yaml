# torch-mlir's end-to-end tests: ElementwiseToDtypeI64ToUI8Module_basic. `op` is the module's name.
rules:
  - '(?:^|::)(?<op>[A-Za-z_]\w*?)(?:Module)?_(?<variant>[A-Za-z0-9]+)$'
  - '(?<![A-Z])(?<dtype>BF16|[FI](?:16|32|64)|UI8|I8|BFloat16|(?:Float|UInt|Int)(?:8|16|32|64)|Bool)(?![0-9a-z])'
