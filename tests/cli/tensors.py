"""Puts tensors in a project's folder, and compares them."""
import io
import json

import numpy as np
from harness import validated

EXACT = ["--rtol", "0", "--atol", "0"]


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version)
    return file.getvalue()


def place(project, name, content):
    """Bytes are written as they are, a dictionary as a folder, and the rest as a .npy file."""
    if not isinstance(content, dict):
        return project.write(name, content if isinstance(content, bytes) else npy(content))
    (project.path / name).mkdir(parents=True, exist_ok=True)
    for inner, item in content.items():
        place(project, f"{name}/{inner}", item)
    return name


def place_pair(project, expected, actual):
    folder = f"pair{len(list(project.path.iterdir()))}"
    return place(project, f"{folder}/expected", expected), place(project, f"{folder}/actual", actual)


def compare(project, expected, actual, *flags):
    done = project.unskip("compare", "--format", "json", *flags, *place_pair(project, expected, actual), code=(0, 1))
    result = validated("compare", json.loads(done.stdout))
    assert result["ok"] == (done.returncode == 0) == (result.get("mismatch") is None)
    return result


def mismatch(project, expected, actual, *flags):
    return compare(project, expected, actual, *flags).get("mismatch")


def refusal(project, content, *flags):
    """What is said of `content` compared with itself, which a careless reader would accept."""
    return project.refusal("compare", *flags, *place_pair(project, content, content))
