"""`runner: reference`, with a command as its driver. tests/onnx has the shipped drivers."""
import json
import platform
import shutil
import sys

import numpy
import pytest
from harness import FIXTURES, entry

MODEL = "/usr/share/libonnx-testdata/data/node/test_abs/model.onnx"


def driver(role):
    return [sys.executable, str(FIXTURES / "driver_by_case.py"), role]


def make_cases(project, *names, stored=True):
    for name in names:
        folder = project.path / "cases" / name / "test_data_set_0"
        folder.mkdir(parents=True)
        shutil.copy(MODEL, folder.parent)
        numpy.save(folder / "input_0.npy", numpy.float32([1, 2]))
        if stored:
            numpy.save(folder / "output_0.npy", numpy.float32([2, 4]))


def set_up(project, *entries, facets=None, **verify):
    settings = {"runner": "reference", "cases": "cases", "subject": driver("subject"), **verify}
    project.registry(*entries, policy={"min_passes": 2}, facets=facets, verify=settings)


def results(project, *flags):
    lines = project.read_results(project.unskip("reference", *flags).stdout)
    assert not any("broken" in line for line in lines)
    return {line["test"]: (line["outcome"], line["message"]) for line in lines}


def verified(project, *flags):
    return {item["id"]: item["verdict"] for item in project.json("verify", *flags)["entries"]}


def test_each_way_to_fail_is_told(project):
    habits = ["works", "raises", "crashes", "hangs", "garbles", "idles", "widens", "drifts"]
    make_cases(project, *(f"subject_{habit}" for habit in habits))
    set_up(project, timeout=5)
    found = results(project)
    assert found.pop("subject_works") == ("pass", "")
    for habit, outcome, words in [
        ("raises", "fail", "exit status 1: no kernel"),
        ("crashes", "error", "signal 11"),
        ("hangs", "error", "timed out after 5 seconds"),
        ("garbles", "fail", "cannot be read: outputs/output_0.npy"),
        ("idles", "fail", "output"),
        ("widens", "fail", "the dtype is float64, expected float32"),
        ("drifts", "fail", "2 of 2 elements differ"),
    ]:
        assert found[f"subject_{habit}"][0] == outcome and words in found[f"subject_{habit}"][1]


def test_verify_needs_no_history(project):
    make_cases(project, "fine", "subject_raises")
    set_up(project, *(entry("skip", {"name": name}, id=name) for name in ["fine", "subject_raises"]))
    assert {outcome for outcome, _ in results(project).values()} == {"skip"}
    assert verified(project) == {"fine": "removable", "subject_raises": "needed"}


def test_a_relax_entry_is_tried_strictly(project):
    make_cases(project, "fine", "subject_widens")
    relaxed = [entry("relax", {"name": name}, id=name, relax={"dtype": False}) for name in ["fine", "subject_widens"]]
    set_up(project, *relaxed, entry("skip", {"name": "subject_widens"}, id="skip"))
    assert verified(project) == {"fine": "removable", "subject_widens": "needed", "skip": "removable"}
    set_up(project, *relaxed)
    project.unskip("check", "-", stdin=project.unskip("reference").stdout)


def test_a_failing_reference_is_no_evidence(project):
    make_cases(project, "fine", "reference_raises", "reference_crashes", "reference_idles", stored=False)
    make_cases(project, "reference_drifts")
    names = [folder.name for folder in (project.path / "cases").iterdir()]
    set_up(project, *(entry("skip", {"name": name}, id=name) for name in names), reference=driver("reference"))
    assert verified(project) == {**dict.fromkeys(names, "untested"), "fine": "removable"}


def test_every_data_set_must_agree(project):
    make_cases(project, "second_differs", "second_unreadable")
    make_cases(project, "nothing_stored", stored=False)
    for name in ["second_differs", "second_unreadable"]:
        shutil.copytree(project.path / f"cases/{name}/test_data_set_0", project.path / f"cases/{name}/test_data_set_1")
    numpy.save(project.path / "cases/second_differs/test_data_set_1/output_0.npy", numpy.float32([2, 5]))
    project.write("cases/second_unreadable/test_data_set_1/output_0.npy", "cut")
    set_up(project)
    outcomes = {test: outcome for test, (outcome, _) in results(project).items()}
    assert outcomes == {"second_differs": "fail", "second_unreadable": "skip", "nothing_stored": "skip"}


def test_sequences_and_optionals(project):
    make_cases(project, "subject_lists", stored=False)
    folder = project.path / "cases/subject_lists/test_data_set_0"
    (folder / "output_0").mkdir()
    (folder / "output_1.none").touch()
    set_up(project)
    for value, outcome in [([2, 4], "pass"), ([2, 5], "fail")]:
        numpy.save(folder / "output_0/0.npy", numpy.float32(value))
        assert results(project)["subject_lists"][0] == outcome


def test_a_test_of_another_device_is_not_run(project):
    make_cases(project, "test_abs")
    set_up(project, entry("skip", {"case": "test_abs"}), facets={"presets": ["onnx-backend"]})
    project.ingest({"Node::test_abs_cpu": "skip", "Node::test_abs_cuda": "skip"})
    (item,) = project.json("verify")["entries"]
    assert (item["verdict"], item["passing"], item["untested"]) == ("passing", 1, 1)


def test_tolerances_by_dtype(project):
    make_cases(project, "subject_drifts")
    set_up(project, tolerances={"fp32": {"rtol": 0.02}}, device="npu")
    assert results(project) == {"subject_drifts_npu": ("pass", "")}
    assert json.loads(project.unskip("reference", "--tag", "config=x").stdout.split("\n")[0])["tags"] == {"config": "x"}


@pytest.mark.parametrize(
    "data, tolerances, outcome",
    [
        ({"rtol": 0.02}, {}, "pass"),
        ({"atol": 1}, {}, "pass"),
        ({"rtol": 0.005, "url": "unused"}, {}, "fail"),
        ({"rtol": 0.02}, {"float32": {"rtol": 0.005}}, "fail"),
        ({"rtol": 0.02}, {"float32": {"atol": 0}, "float16": {"rtol": 0}}, "pass"),
    ],
)
def test_a_case_has_its_own_tolerances_unless_the_registry_sets_them(project, data, tolerances, outcome):
    make_cases(project, "a_subject_drifts", "b_subject_drifts")
    project.write("cases/a_subject_drifts/data.json", json.dumps(data))
    set_up(project, tolerances=tolerances)
    assert [found for found, _ in results(project).values()] == [outcome, "fail"]


@pytest.mark.parametrize(
    "entries, tolerances, outcome",
    [
        ([], {}, "pass"),
        ([], {"int32": {"rtol": 0}}, "fail"),
        ([entry("relax", {"name": "a"}, relax={"rtol": 0.5})], {"int32": {"rtol": 0}}, "fail"),
    ],
)
def test_integers_have_onnx_s_tolerance_unless_the_registry_takes_it(project, entries, tolerances, outcome):
    make_cases(project, "a")
    numpy.save(project.path / "cases/a/test_data_set_0/input_0.npy", numpy.int32([1000]))
    numpy.save(project.path / "cases/a/test_data_set_0/output_0.npy", numpy.int32([2001]))
    set_up(project, *entries, tolerances=tolerances)
    assert results(project)["a"][0] == outcome


def test_a_relax_entry_loosens_a_case_s_own_tolerances(project):
    make_cases(project, "fine")
    numpy.save(project.path / "cases/fine/test_data_set_0/output_0.npy", numpy.float32([2, 4.001]))
    project.write("cases/fine/data.json", '{"rtol": 0}')
    relaxed = entry("relax", {"name": "fine"}, id="relax", relax={"rtol": 1e-3})
    set_up(project, relaxed, entry("skip", {"name": "fine"}, id="skip"))
    assert verified(project) == {"relax": "needed", "skip": "removable"}


@pytest.mark.parametrize(
    "name, content, words",
    [
        ("data.json", '{\n"rtol": 0,}', "data.json:2: it is not JSON"),
        ("data.json", '{"rtol": 1} 2', "data.json:1: it is not JSON"),
        ("data.json", "", "data.json:1: it is not JSON"),
        ("data.json", "[]", "data.json: it is not a JSON object"),
        ("data.json", '{"rtol": "0"}', "data.json: 'rtol' must be a finite number"),
        ("data.json", '{"atol": -1}', "data.json: 'atol' must be a finite number"),
        ("test_data_0.npz", "", "a data set in a .npz file"),
        ("test_data_set1/output_0.npy", "cut", "test_data_set1/output_0.npy"),
    ],
)
def test_a_case_that_is_read_only_in_part_is_no_evidence(project, name, content, words):
    make_cases(project, "fine")
    project.write(f"cases/fine/{name}", content)
    set_up(project)
    outcome, message = results(project)["fine"]
    assert outcome == "skip" and words in message


def test_an_output_that_nothing_checks_is_no_evidence(project):
    make_cases(project, "fine")
    shutil.copy(MODEL.replace("test_abs", "test_top_k"), project.path / "cases/fine")
    set_up(project)
    assert results(project) == {
        "fine": ("skip", "no evidence: the model has more outputs than there are expected ones")
    }


def test_a_subject_is_not_its_own_reference(project):
    make_cases(project, "stored")
    make_cases(project, "subject_drifts", stored=False)
    set_up(project, reference=driver("subject"))
    assert {test: found for test, (found, _) in results(project).items()} == {
        "stored": "pass",
        "subject_drifts": "skip",
    }


def test_a_live_reference_does_not_double_the_tolerance(project):
    """The reference is 0.7% above the stored outputs, and the subject 1% above the reference."""
    make_cases(project, "subject_drifts")
    numpy.save(project.path / "cases/subject_drifts/test_data_set_0/output_0.npy", numpy.float32([2, 4]) / 1.007)
    set_up(project, reference=driver("reference"), tolerances={"float32": {"rtol": 0.012}})
    assert results(project)["subject_drifts"][0] == "fail"


def test_a_name_tells_the_device_where_no_facet_does(project):
    make_cases(project, "test_abs")
    project.write("catalog.tsv", "name\tcase\ntest_abs_cpu\ttest_abs\ntest_abs_cuda\ttest_abs\n")
    set_up(project, facets={"catalogs": ["catalog.tsv"]})
    found = results(project, "--tests", project.write("tests.txt", "test_abs_cpu\ntest_abs_cuda\n"))
    assert found == {
        "test_abs_cpu": ("pass", ""),
        "test_abs_cuda": ("skip", "the test is for cuda, and the subject runs on cpu"),
    }


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"subject": ["./missing"]}, "cannot start './missing'"),
        ({"subject": "onnxruntime", "python": "false"}, "did not start under 'false'"),
        ({"subject": "onnxruntime", "device": "cuda"}, "runs on the CPU, not on 'cuda'"),
        ({"tolerances": {"string": {"rtol": 1}}}, "string is compared exactly"),
        ({"cases": "nowhere"}, "nowhere"),
        ({"tolerances": {"flaot16": {"rtol": 1}}}, "flaot16"),
    ],
)
def test_a_faulty_set_up_stores_no_result(project, settings, words):
    make_cases(project, "a")
    set_up(project, entry("skip", {"name": "a*"}), **settings)
    assert words in project.refusal("verify")
    assert project.verdicts() == ["untested"]


def header(project, *flags):
    return json.loads(project.unskip("reference", *flags).stdout.splitlines()[0])


def test_the_machine_is_tagged_as_the_history_is(project):
    make_cases(project, "fine")
    set_up(project)
    assert header(project)["tags"] == {"config": "default"}
    machine = {"os": platform.system().upper(), "arch": platform.machine().upper()}
    project.ingest({"fine": "pass"}, *(f"--tag={key}={value}" for key, value in machine.items()))
    assert header(project)["tags"] == {"config": "default", **machine}
    assert header(project, "--tag=os=plan9")["tags"] == {"config": "default", **machine, "os": "plan9"}


def set_up_stand_ins(project):
    """The driver only has to start, so empty modules stand in for onnx and onnxruntime."""
    make_cases(project, "fine")
    project.write("site/onnx.py", "__version__ = '1.17.0'\nnumpy_helper = None")
    project.write("site/onnxruntime.py", "__version__ = '1.26.0'")
    set_up(project, subject="onnxruntime", python=sys.executable, env={"PYTHONPATH": str(project.path / "site")})


def test_a_shipped_driver_adds_no_version_to_those_of_the_history(project):
    set_up_stand_ins(project)
    assert header(project)["tags"] == {"config": "default", "onnxruntime": "1.26.0", "onnx": "1.17.0"}
    project.ingest({"fine": "fail"}, "--tag=onnxruntime=1.22.2")
    assert header(project)["tags"] == {"config": "default", "onnxruntime": "1.26.0"}


def test_a_shipped_driver_records_its_python_and_its_packages(project):
    set_up_stand_ins(project)
    project.ingest({"fine": "pass"}, "--tag=python=3.6", "--tag=onnxruntime=1.22", "--tag=onnx=nightly")
    before = header(project)
    python = "%d.%d" % sys.version_info[:2]
    assert before["tags"] == {"config": "default", "python": python, "onnxruntime": "1.26", "onnx": "1.17.0"}
    assert header(project)["packages"] == before["packages"]
    project.write("site/extra-1.0.dist-info/METADATA", "")
    assert header(project)["packages"] != before["packages"]
