"""The reference runner beside ONNX's own, on the same cases and the same outputs."""
import json
import os
import subprocess
from pathlib import Path

PYTHON = Path(os.environ["ONNX_ENV"]) / "bin/python"
REPLAY = {"runner": "reference", "cases": "cases", "subject": ["sh", "-c", 'exec cp -R "$2/actual/." "$3"', "sh"]}

# Wrong outputs that ONNX's runner passes, and right ones on which it raises.
OVERLOOKED = {"test_overlooked_item", "test_overlooked_dtype", "test_overlooked_bit"}
UNJUDGED = {"test_unjudged_optional", "test_unjudged_scalar", "test_unjudged_strings"}


def test_each_outcome_is_that_of_onnx_s_runner(project):
    script = Path(__file__).with_name("make_comparisons.py")
    passes = json.loads(subprocess.check_output([PYTHON, script, project.path / "cases"]))
    assert min(list(passes.values()).count(answer) for answer in (True, False)) > 300
    project.registry(verify=REPLAY)
    lines = map(json.loads, project.unskip("reference").stdout.splitlines())
    outcomes = {line["test"]: line["outcome"] for line in lines if "test" in line}
    differences = {name: outcomes[name] for name in passes if outcomes[name] != ("pass" if passes[name] else "fail")}
    assert differences == {**dict.fromkeys(OVERLOOKED, "fail"), **dict.fromkeys(UNJUDGED, "pass")}
