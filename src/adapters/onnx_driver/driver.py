"""Runs ONNX models on onnxruntime or onnx.reference, and writes their outputs. Judging them is left to unskip.

Each line of input is a JSON list: the model, the folder of its inputs, and the folder for its outputs. Each is answered
with a line that starts with MARK, so that whatever a runtime prints cannot be taken for an answer.
"""
import json
import platform
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any, Callable, Dict, List, Tuple

import numpy
import onnx
from onnx import numpy_helper

MARK = "\x1eunskip "
Run = Callable[[Path, Dict[str, Any]], List[Any]]


def load_onnxruntime() -> Tuple[Run, Dict[str, str]]:
    import onnxruntime

    def run(model: Path, inputs: Dict[str, Any]) -> List[Any]:
        session = onnxruntime.InferenceSession(str(model), providers=["CPUExecutionProvider"])
        return list(session.run(None, inputs))

    return run, {"onnxruntime": onnxruntime.__version__}


def load_reference() -> Tuple[Run, Dict[str, str]]:
    from onnx.reference import ReferenceEvaluator

    return lambda model, inputs: list(ReferenceEvaluator(onnx.load(str(model))).run(None, inputs)), {}


def read_input(folder: Path, index: int, declared: Any) -> Any:
    if (array := folder / f"input_{index}.npy").exists():
        return numpy.load(array)
    data = (folder / f"input_{index}.pb").read_bytes()
    if declared.HasField("sequence_type"):
        return numpy_helper.to_list(onnx.SequenceProto.FromString(data))
    if declared.HasField("optional_type"):
        return numpy_helper.to_optional(onnx.OptionalProto.FromString(data))
    return numpy_helper.to_array(onnx.TensorProto.FromString(data))


def read_inputs(model: Path, folder: Path) -> Dict[str, Any]:
    graph = onnx.load(str(model), load_external_data=False).graph
    given = {tensor.name for tensor in graph.initializer}
    wanted = [value for value in graph.input if value.name not in given]
    return {value.name: read_input(folder, index, value.type) for index, value in enumerate(wanted)}


def write_output(path: Path, value: Any) -> None:
    if value is None:
        path.with_suffix(".none").touch()
    elif isinstance(value, list):
        path.mkdir()
        for index, item in enumerate(value):
            write_output(path / str(index), item)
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
        model, inputs, outputs = map(Path, json.loads(line))
        try:
            for index, value in enumerate(run(model, read_inputs(model, inputs))):
                write_output(outputs / f"output_{index}", value)
        except Exception as error:
            traceback.print_exc()
            answer(error=f"{type(error).__name__}: {error}")
        else:
            answer()


if __name__ == "__main__":
    main()
