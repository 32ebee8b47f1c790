"""Runs ONNX models on onnxruntime or onnx.reference, and writes their outputs. Judging them is left to unskip.

Each line of input is a JSON list: the model, the folder of its inputs, and the folder for its outputs. Each is answered
with a line that starts with MARK, so that whatever a runtime prints cannot be taken for an answer.
"""
import ctypes
import json
import math
import platform
import re
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any, Callable, Dict, List, Tuple, Union

import numpy
import onnx
from onnx import numpy_helper

MARK = "\x1eunskip "
Run = Callable[[Path, Any, Dict[str, Any]], List[Any]]


def numpy_lacks(element_type: int) -> bool:
    """bfloat16 and all that ONNX has added since: float8, int4 and so on."""
    return bool(element_type >= onnx.TensorProto.BFLOAT16)


def to_numpy(value: Any) -> Any:
    return numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else value


def open_session(model: Union[str, bytes]) -> Any:
    import onnxruntime

    return onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])


def to_ort_value(value: Any, model: Any) -> Any:
    """Has the runtime load the tensor as a model's constant, since its Python API cannot make every type."""
    if isinstance(value, numpy.ndarray):
        value = numpy_helper.from_array(value)
    if not isinstance(value, onnx.TensorProto):
        raise TypeError("a sequence or an optional cannot be fed to a model with an output whose type NumPy lacks")
    holder = onnx.ModelProto(ir_version=model.ir_version, opset_import=model.opset_import)
    holder.graph.initializer.append(value)
    holder.graph.initializer[0].name = "value"
    holder.graph.output.append(onnx.helper.make_tensor_value_info("value", value.data_type, value.dims))
    return open_session(holder.SerializeToString()).run_with_ort_values(None, {})[0]


def from_ort_value(value: Any) -> Any:
    if not value.has_value():
        return None
    if not numpy_lacks(value.element_type()):
        return value.numpy()
    name = onnx.TensorProto.DataType.Name(value.element_type())
    bits = int(re.findall(r"\d+", name)[0])
    size = math.ceil(math.prod(value.shape()) * bits / 8)
    data = ctypes.string_at(value.data_ptr(), size) if size else b""
    return onnx.TensorProto(data_type=value.element_type(), dims=value.shape(), raw_data=data)


def to_feed(value: Any, model: Any) -> Any:
    if isinstance(value, onnx.TensorProto) and numpy_lacks(value.data_type):
        return to_ort_value(value, model)
    return to_numpy(value)


def run_onnxruntime(path: Path, model: Any, inputs: Dict[str, Any]) -> List[Any]:
    session = open_session(str(path))
    if not any(numpy_lacks(output.type.tensor_type.elem_type) for output in model.graph.output):
        return list(session.run(None, {name: to_feed(value, model) for name, value in inputs.items()}))
    feeds = {name: to_ort_value(value, model) for name, value in inputs.items()}
    return [from_ort_value(value) for value in session.run_with_ort_values(None, feeds)]


def load_onnxruntime() -> Tuple[Run, Dict[str, str]]:
    import onnxruntime

    return run_onnxruntime, {"onnxruntime": onnxruntime.__version__}


def load_reference() -> Tuple[Run, Dict[str, str]]:
    from onnx.reference import ReferenceEvaluator

    def run(path: Path, model: Any, inputs: Dict[str, Any]) -> List[Any]:
        onnx.load_external_data_for_model(model, str(path.parent))
        return list(ReferenceEvaluator(model).run(None, {name: to_numpy(value) for name, value in inputs.items()}))

    return run, {}


def read_input(folder: Path, index: int, declared: Any) -> Any:
    if (array := folder / f"input_{index}.npy").exists():
        return numpy.load(array)
    data = (folder / f"input_{index}.pb").read_bytes()
    if declared.HasField("sequence_type"):
        return numpy_helper.to_list(onnx.SequenceProto.FromString(data))
    if declared.HasField("optional_type"):
        return numpy_helper.to_optional(onnx.OptionalProto.FromString(data))
    return onnx.TensorProto.FromString(data)


def read_inputs(graph: Any, folder: Path) -> Dict[str, Any]:
    given = {tensor.name for tensor in graph.initializer}
    wanted = [value for value in graph.input if value.name not in given]
    for extra in folder.glob(f"input_{len(wanted)}.*"):
        raise ValueError(f"the model has no input for {extra.name}")
    return {value.name: read_input(folder, index, value.type) for index, value in enumerate(wanted)}


def as_declared(value: Any, declared: Any) -> Any:
    """Runtimes unwrap an optional, but its .pb file is read as the model declares it."""
    if declared.HasField("optional_type") and isinstance(value, numpy.ndarray):
        return numpy_helper.from_optional(value)
    return value


def write_output(path: Path, value: Any) -> None:
    if value is None:
        path.with_suffix(".none").touch()
    elif isinstance(value, list):
        path.mkdir()
        for index, item in enumerate(value):
            write_output(path / str(index), item)
    elif isinstance(value, (onnx.TensorProto, onnx.OptionalProto)):
        path.with_suffix(".pb").write_bytes(value.SerializeToString())
    else:
        path.with_suffix(".pb").write_bytes(numpy_helper.from_array(numpy.asarray(value)).SerializeToString())


def answer(**fields: Any) -> None:
    sys.stderr.flush()
    print(f"\n{MARK}{json.dumps(fields)}", flush=True)


def packages_digest() -> str:
    """The plugin's own digest. Importing its package would need pytest."""
    module = runpy.run_path(str(Path(__file__).resolve().parents[1] / "pytest_unskip/packages.py"))
    return str(module["packages_digest"]())


def main() -> None:
    run, versions = {"onnxruntime": load_onnxruntime, "onnx.reference": load_reference}[sys.argv[1]]()
    answer(tags={**versions, "onnx": onnx.__version__}, python=platform.python_version(), packages=packages_digest())
    for line in sys.stdin:
        path, inputs, outputs = map(Path, json.loads(line))
        try:
            model = onnx.load(str(path), load_external_data=False)
            for index, value in enumerate(run(path, model, read_inputs(model.graph, inputs))):
                write_output(outputs / f"output_{index}", as_declared(value, model.graph.output[index].type))
        except Exception as error:
            traceback.print_exc()
            answer(error=f"{type(error).__name__}: {error}")
        else:
            answer()


if __name__ == "__main__":
    main()
