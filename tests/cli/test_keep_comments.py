"""A comment `unskip: keep`, in each format. In these lists the entries that it is on are named `kept`."""
import pytest
from harness import entry

YAML = """\
# unskip: keep
- {expect: skip, match: {name: kept1}, reason: r}
- {expect: skip, match: {name: plain1}, reason: "not # unskip: keep"}
- {expect: skip, match: {name: kept2}, reason: r}  # unskip: keep
- expect: skip
  reason: it doesn't work  # Unskip:keep, as it never will
  match: {name: kept3}
- expect: skip
  match: {name: kept4}
  reason: r
  # unskip: keep
- expect: skip
  match: {name: plain2}
  reason: |
    text
    # unskip: keep
- # unskip: keep
  expect: skip
  match: {name: kept5}
  reason: r
- expect: skip
  match: {name: kept6}
  reason: >  # unskip: keep
    text
- {expect: skip, match: {name: plain3}, reason: r}  # unskip: keeps going
"""

NAMES = """
    "plain1",
    "kept1",  # unskip: keep
    "plain2",

    # unskip: keep
    "kept2",  # its own reason

    # unskip: keep
    "kept3",
    "kept4",

    "plain3"
"""
JSONC_NAMES = NAMES.replace("#", "//")

ONNXSCRIPT = """
TESTED_TORCHLIB_OPS = (
    TorchLibOpInfo("kept1", f).skip(reason="r"),  # unskip: keep
    TorchLibOpInfo("plain1", f).skip(reason="not # unskip: keep"),
    # unskip: keep
    TorchLibOpInfo("kept2", f).xfail(reason="r"),
    TorchLibOpInfo("add", f).skip(
        variant_name="plain2", reason="it's r"
    ).xfail(  # unskip: keep
        variant_name="kept3", reason="r"
    )
    # unskip: keep
    .skip(variant_name="kept4", reason="r"),
    TorchLibOpInfo(
        "kept5",
        f,
        tolerance={torch.float16: (1e-2, 1e-3)},  # unskip: keep
    ),
)
"""

PYTORCH = """
class TestONNXRuntime(Base):
    @skipScriptTest()  # unskip: keep
    def test_kept1(self): pass

    @skipScriptTest()
    def test_plain1(self): pass

    # unskip: keep
    @unittest.skip("r")  # its own comment
    def test_kept2(self): pass

    @unittest.skip(
        "r"  # unskip: keep
    )
    def test_kept3(self): pass
"""

PYTEST = """
import pytest

# unskip: keep
@pytest.mark.skip(reason="r")
def test_kept1(): pass

@pytest.mark.skip(reason="not  # unskip: keep")
def test_plain1(): pass

@pytest.mark.skip( # unskip: keep
    reason="r"
)
def test_kept2(): pass
"""

LISTS = {
    "yaml": (YAML, 6),
    "lines": (NAMES.replace('"', "").replace(",", ""), 4),
    "onnxruntime": ('{"current_failing_tests": [%s]}' % JSONC_NAMES, 4),
    "iree": ('{"config_name": "cpu", "skip_compile_tests": [%s]}' % JSONC_NAMES, 4),
    "torch-mlir": ("LINALG_XFAIL_SET = {%s}" % NAMES, 4),
    "onnxscript": (ONNXSCRIPT, 5),
    "pytorch-onnx": (PYTORCH, 3),
    "pytest": (PYTEST, 2),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("format", LISTS)
def test_it_keeps_the_entry_that_it_is_on(project, format, line_end):
    text, count = LISTS[format]
    project.write("list", text.replace("\n", line_end))
    project.registry(include=["list" if format == "yaml" else {"path": "list", "format": format}])
    entries = project.entries()
    assert [item["verdict"] == "by-design" for item in entries] == ["kept" in item["covers"] for item in entries]
    assert sum(item["verdict"] == "by-design" for item in entries) == count < len(entries)


def test_a_kept_entry_is_never_stale(project):
    entries = [entry(), entry(match={"name": "gone"}), entry(when="ort < 1")]
    project.registry(*entries, policy={"supported": {"ort": ">=2"}})
    project.ingest({"a": "pass"}, "--complete", times=3)
    assert project.verdicts() == ["removable", "dead", "obsolete"]
    project.write("unskip.yaml", project.read("unskip.yaml").replace("known", "known  # unskip: keep"))
    assert project.verdicts() == ["by-design"] * 3
