# iree-test-suites' onnx_ops, where a test is a folder: onnx/node/generated/test_abs. pytest calls it
# onnx.node.generated.test_abs.run_module_io_flags.txt.model.mlir::cpu_llvm_sync.
rules:
  - '(?<![^./:])(?<case>[\w-]+)[./]run_module_io_flags\.txt'
  - '/(?<case>[\w-]+)$'
