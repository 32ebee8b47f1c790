"""Where facets come from: properties, catalogs, rules, presets and tags."""
import pytest
from harness import case

CATALOG = "name\top\tdtype\na\tCast\tfloat,int64\nb\tAbs\t\n"


def facets_of(project, test):
    return project.json("explain", test)["tests"][0]["facets"]


def test_strongest_source_wins(project):
    project.write("c.tsv", "name\tw\tx\nrule\tcatalog\tcatalog\n")
    project.registry(facets={"rules": ["(?<w>(?<x>(?<y>rule)))"], "catalogs": ["c.tsv"]})
    project.ingest([case("rule", w="property")], *[f"--tag={key}=tag" for key in "wxyz"])
    assert facets_of(project, "rule") == {"w": "property", "x": "catalog", "y": "rule", "z": "tag"}


@pytest.mark.parametrize(
    "preset, test, facets",
    [
        (
            "onnx-backend",
            "m.T::test_cast_FLOAT_to_FLOAT8E5M2_cuda",
            {"case": "test_cast_FLOAT_to_FLOAT8E5M2", "device": "cuda", "dtype": ["float32", "float8e5m2"]},
        ),
        ("onnx-backend", "test_dft_opset19_cpu", {"case": "test_dft_opset19", "device": "cpu", "opset": "19"}),
        (
            "opinfo",
            "m.T::test_output_match_opinfo__scatter_reduce_amin_cpu_float32",
            {"op": "scatter_reduce", "variant": "amin", "device": "cpu", "dtype": "float32"},
        ),
        (
            "opinfo",
            "m.T_opset18::test_output_match_opinfo__scatter_cpu_bool",
            {"op": "scatter", "variant": "", "device": "cpu", "dtype": "bool", "opset": "18"},
        ),
        (
            "opinfo",
            "m.T::test_output_match_log_softmax_cuda_bfloat16",
            {"op": "log_softmax", "device": "cuda", "dtype": "bfloat16"},
        ),
        ("pytorch-onnx", "m.TestONNXRuntime_opset9_IRv4::test_pow", {"opset": "9", "ir_version": "4"}),
        (
            "pytorch-onnx",
            "m.TestONNXRuntime_opset_version_14_is_script_False_keep_initializers_as_inputs_True::test_a",
            {"opset": "14", "is_script": "False", "keep_initializers_as_inputs": "True"},
        ),
        (
            "torch-mlir",
            "ToDtypeI64ToUI8Module_basic",
            {"op": "ToDtypeI64ToUI8", "variant": "basic", "dtype": ["int64", "uint8"]},
        ),
    ],
)
def test_presets(project, preset, test, facets):
    project.registry(facets={"presets": [preset], "ops": ["scatter", "scatter_reduce"]})
    project.ingest({test: "pass"})
    assert facets_of(project, test) == facets


@pytest.mark.parametrize(
    "text",
    [
        CATALOG,
        "\ufeff" + CATALOG.replace("\n", "\r\n"),
        CATALOG.replace("\n", "\r"),
        "\n\t\t\n" + CATALOG.replace("\n", "\t\t\n\n"),
        CATALOG.replace("name\top\tdtype", " Name \tOP\tDType"),
        CATALOG.replace("float,int64", '"float, int64"'),
        'name,op,dtype\n"a",Cast,"float,int64"\nb,Abs',
        "name;op;dtype\na;Cast;float,int64\n",
        "# made by a script, of course\n" + CATALOG,
    ],
)
def test_catalogs_as_people_save_them(project, text):
    project.write("c.tsv", text)
    project.registry(facets={"catalogs": ["c.tsv"]})
    project.ingest({"a": "pass"})
    assert facets_of(project, "a") == {"op": "Cast", "dtype": ["float32", "int64"]}


@pytest.mark.parametrize(
    "text, message",
    [
        ("Our ops\n" + CATALOG, "c.tsv:1: the first row must be a header"),
        ("name,op,dtype\na,Cast,float,int64\n", "c.tsv:2: the row has 4 columns"),
        ("name\top\na,Cast\n", "c.tsv:2: the row does not separate"),
        ("op\tcase\nAbs\ttest_abs\n", "c.tsv:1: rows are joined on the first column"),
        ("name\top\tOp\n", "c.tsv:1: the header has 'op' twice"),
        ('name\top\na\t"Cast\n', "c.tsv:2: a quote is never closed"),
        (CATALOG.encode("utf-16"), "c.tsv:1: the text is not UTF-8"),
    ],
)
def test_ambiguous_catalogs_are_refused(project, text, message):
    project.write("c.tsv", text)
    project.registry(facets={"catalogs": ["c.tsv"]})
    assert message in project.refusal("status")


@pytest.mark.parametrize(
    "separator, cell, is_suspect",
    [
        ("\t", "0,25", True),
        ("\t", "18,0", True),
        ("\t", "12,000", True),
        (";", "1,5", True),
        (";", "12 000", True),
        ("\t", "\uff11\uff18", True),
        ("\t", "#DIV/0!", True),
        ("\t", "13,18", False),
        ("\t", "3.10,3.11", False),
        (";", "0, 25", False),
    ],
)
def test_a_number_that_a_spreadsheet_has_dressed_up_is_reported(project, separator, cell, is_suspect):
    project.write("c.tsv", f"name{separator}size\na{separator}{cell}\n")
    project.registry(facets={"catalogs": ["c.tsv"]})
    assert (f"c.tsv:2: '{cell}' is " in project.unskip("status").stderr) == is_suspect
