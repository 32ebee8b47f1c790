"""`unskip catalog` lists the op, dtypes and opset of ONNX test cases."""
from pathlib import Path

import pytest
from harness import entry
from onnx_files import model

NODE_CASES = Path("/usr/share/libonnx-testdata/data/node")


def catalog(project, cases):
    for name, content in cases.items():
        project.write(f"cases/{name}/model.onnx", content)
    return project.unskip("catalog", "cases")


def rows(done):
    header, *lines = done.stdout.splitlines()
    assert header == "case\top\tdtype\topset"
    return [line.split("\t") for line in lines]


def test_lists_cases_at_any_depth_by_name(project):
    done = catalog(project, {"z/deep/test_abs": model(), "test_cast": model("Cast", ["float16"], ["int4"], [("", 21)])})
    assert rows(done) == [["test_abs", "Abs", "float32", "13"], ["test_cast", "Cast", "float16,int4", "21"]]
    assert done.stderr == ""


@pytest.mark.parametrize(
    "content, row",
    [
        (model(inputs=["int8", "int64"], outputs=["bool", "string"]), ["Abs", "int8,bool", "13"]),
        (model(inputs=["int8", "int64"], outputs=["int64"], initialized=[0]), ["Abs", "int64", "13"]),
        (model(inputs=[]), ["Abs", "float32", "13"]),
        (model(inputs=["sequence of int8"], outputs=["optional of sequence of bool"]), ["Abs", "int8,bool", "13"]),
        (model(inputs=["sequence of " * 9 + "int8"], outputs=["optional"]), ["Abs", "", "13"]),
        (model(op=None), ["", "float32", "13"]),
        (model(opsets=[("ai.onnx.ml", 3), ("ai.onnx", 19)]), ["Abs", "float32", "19"]),
        (model(opsets=[("", 19), ("ai.onnx.ml", 3)], domain="ai.onnx.ml"), ["Abs", "float32", "3"]),
    ],
    ids=["first only", "weights", "no input", "containers", "no dtype", "no node", "default domain", "other domain"],
)
def test_describes_a_model(project, content, row):
    assert rows(catalog(project, {"case": content})) == [["case", *row]]


def test_an_expanded_case_has_the_op_of_its_original(project):
    body = model("Constant", opsets=[("", 18)])
    done = catalog(project, {"elu": model("Elu"), "elu_expanded_ver18": body, "lone_expanded": body})
    assert [(op, opset) for _, op, _, opset in rows(done)] == [("Elu", "13"), ("Elu", "18"), ("Constant", "18")]


def test_says_what_it_leaves_out(project):
    done = catalog(project, {"a\tb": model(), "comma": model("A,B"), "new": model(inputs=[99]), "x/new": model()})
    assert [row[:3] for row in rows(done)] == [["comma", "", "float32"]] + [["new", "Abs", "float32"]] * 2
    for words in ["cannot hold its name", "the op 'A,B'", "unknown element type 99", "more than one case"]:
        assert words in done.stderr


def test_follows_links_but_not_round_a_loop(project):
    project.write("elsewhere/model.onnx", model())
    (project.path / "cases").mkdir()
    (project.path / "cases/linked").symlink_to("../elsewhere")
    (project.path / "cases/loop").symlink_to(".")
    assert [row[0] for row in rows(catalog(project, {}))] == ["linked"]


def test_refuses_a_model_that_is_cut_anywhere(project):
    project.write("cases/good/model.onnx", model())
    for length in range(len(model())):
        project.write("cases/cut/model.onnx", model()[:length])
        done = project.unskip("catalog", "cases", code=2)
        assert "cut/model.onnx" in done.stderr and done.stdout == ""


def test_refuses_a_folder_without_cases(project):
    assert "has a model.onnx" in project.refusal("catalog", ".")
    assert "cannot open it" in project.refusal("catalog", "absent")


@pytest.mark.parametrize("name", ["plain", "#hash", 'say"so', "a;b", "a,b", "naïve case"])
def test_a_registry_can_match_on_the_table(project, name):
    project.write("catalog.tsv", catalog(project, {name: model("Cast", ["int8"]), "other": model()}).stdout)
    facets = {"catalogs": ["catalog.tsv"], "rules": ["::(?<case>.+)"]}
    project.registry(entry(match={"op": "Cast", "dtype": "int8", "opset": "<18"}), facets=facets)
    assert [test for _, test in project.findings({f"s::{name}": "fail", "s::other": "fail"})] == ["s::other"]


@pytest.mark.skipif(not NODE_CASES.is_dir(), reason="libonnx-testdata is not installed")
def test_lists_libonnx_testdata(project):
    listed = rows(project.unskip("catalog", NODE_CASES))
    assert [row[0] for row in listed] == sorted(path.parent.name for path in NODE_CASES.glob("*/model.onnx"))
    assert ["test_equal", "Equal", "int32,bool"] in [row[:3] for row in listed]
