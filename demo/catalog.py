"""Print the op, dtypes and opset of each node case of the installed onnx."""
import onnx
from onnx.backend.test.loader import load_model_tests

print("case\top\tdtype\topset")
for case in sorted(load_model_tests(kind="node"), key=lambda case: case.name):
    model = onnx.load(f"{case.model_dir}/model.onnx")
    # An expanded case holds the body of a function, so its op is told by the case that it expands.
    graph = onnx.load(f"{case.model_dir.split('_expanded')[0]}/model.onnx").graph
    types = [value.type.tensor_type.elem_type for value in [*graph.input[:1], *graph.output[:1]]]
    dtypes = dict.fromkeys(onnx.TensorProto.DataType.Name(kind).lower() for kind in types if kind)
    print(case.name, graph.node[0].op_type, ",".join(dtypes), model.opset_import[0].version, sep="\t")
