"""ONNX's node test cases on ONNX Runtime's CPU provider, with nothing skipped."""
import onnx.backend.test
import onnxruntime.backend

TestNode = onnx.backend.test.BackendTest(onnxruntime.backend, __name__).test_cases["OnnxBackendNodeModelTest"]
for name in [name for name in vars(TestNode) if name.endswith("_cuda")]:
    delattr(TestNode, name)
