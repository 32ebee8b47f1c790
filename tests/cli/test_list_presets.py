"""Each preset against a harness that matches as its project's does, on seeded names."""
import json
import random
import re
import subprocess

import pytest
import yaml
from described import describe, masked
from suites import PYTEST

WORDS = ["add", "addmm", "conv", "conv2d", "max", "pool"]
PARAMETERS = ["f16", "f16-cuda", "a.b", "x y", "1/2", "a::b", "F32"]
MODULES = ["pkg/test_ops.py", "pkg/deep/test_ops_more.py", "pkg/nn_test.py"]
COLLECTOR = """
import json

def pytest_collection_finish(session):
    found = [{"id": item.nodeid, "name": item.name, "module": item.module.__name__,
              "class": item.cls and item.cls.__name__} for item in session.items]
    open("collected.json", "w").write(json.dumps(found))
"""

pytestmark = pytest.mark.sanitized_once


@pytest.fixture(params=[3, 8])
def rng(request):
    return random.Random(request.param)


def collect(folder, *arguments):
    subprocess.run([*PYTEST, "--collect-only", "-q", *arguments], cwd=folder, check=True, capture_output=True)
    return json.loads((folder / "collected.json").read_text())


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    source = "import pytest\n"
    for indent, head, own in [
        ("", "", ""),
        ("    ", "class TestMath:\n", "self, "),
        ("    ", "class MathTest:\n", "self, "),
    ]:
        source += head + f"{indent}def test_plain({own}): pass\n"
        for word in WORDS:
            source += f"{indent}@pytest.mark.parametrize('x', {PARAMETERS})\n{indent}def test_{word}({own}x): pass\n"
    (folder / "pkg/deep").mkdir(parents=True)
    files = {"pytest.ini": "[pytest]\npython_classes = Test* *Test\n", "conftest.py": COLLECTOR}
    files |= {"pkg/__init__.py": "", "pkg/deep/__init__.py": "", **dict.fromkeys(MODULES, source)}
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def items(suite):
    return collect(suite)


@pytest.fixture
def ids(items):
    return [item["id"] for item in items]


def assert_agrees(project, tests, harness, *flags):
    """`harness` gives a test's status, or something false."""
    wanted = {test: harness(test) for test in tests if harness(test)}
    assert 0 < len(wanted) < len(set(tests))
    assert masked(project, tests, *flags) == wanted


def piece(rng, text, least):
    start = rng.randrange(len(text) - least + 1)
    return text[start : rng.randint(start + least, len(text))].strip()


def test_keras(project, rng, ids):
    lines = [piece(rng, test, 16) for test in rng.sample(ids, 12)]
    describe(project, "excluded_concrete_tests.txt", "\n".join(lines), "keras")
    assert_agrees(project, ids, lambda test: any(line in test for line in lines) and "skip")


def test_tensorrt_llm(project, rng, ids):
    unit = 'unittest/a/test_b.py -k "c"'
    rows = [
        (rng.choice(["", "", "A100", "H100"]), test, rng.choice(["SKIP", "XFAIL", "UNSTABLE"]))
        for test in rng.sample(ids, 40)
    ]
    rows += [("", unit, "SKIP"), ("", "pkg/test_ops.py::test_add", "SKIP"), ("", "pkg/nn_test.py", "SKIP")]
    tails = ["", " (https://example.org/1)", " # (old)", " (SKIP for now) more"]
    lines = [f"{platform and f'full:{platform}/'}{test} {word}{rng.choice(tails)}\n" for platform, test, word in rows]
    describe(project, "waives.txt", "".join(lines), "tensorrt-llm")
    wrapped = f"test_unittests.py::test_unittests_v2[{unit}]"
    waived = {test: word.lower() for platform, test, word in rows if platform in ("", "A100") and word != "UNSTABLE"}
    assert_agrees(project, [*ids, wrapped], {wrapped: "skip", **waived}.get, "--tag", "config=A100")


def test_cudf(project, rng, ids):
    chosen = rng.sample(ids, 30)
    failing, skipped, start = (
        set(chosen[:15]) | {"pkg/test_ops.py::test_add"},
        chosen[15:],
        "pkg/deep/test_ops_more.py::TestM",
    )
    text = f"NODEIDS_THAT_FAIL_WITH_CUDF_PANDAS = {failing}\nNODEIDS_TO_SKIP: dict = {dict.fromkeys(skipped, 'why')}\n"
    describe(project, "plugin.py", text + f"NODEIDS_PATHS_TO_SKIP = {{{start!r}: 'why'}}\n", "cudf")

    def harness(test):
        return "+".join(["skip"] * (test in skipped or test.startswith(start)) + ["xfail"] * (test in failing))

    assert_agrees(project, ids, harness)


def test_cuml(project, rng, items):
    keys = {item["id"]: f"{item['module']}::{item['name']}" for item in items}
    chosen = rng.sample(sorted(set(keys.values())), 24)
    groups = [
        {"reason": "a", "marker": "m", "tests": chosen[:6]},
        {"reason": "b", "run": False, "tests": chosen[6:12]},
        {"reason": "c", "condition": "scikit-learn>=1.5,<1.7", "strict": False, "tests": chosen[12:18]},
        {"reason": "d", "condition": "scikit-learn<1.6", "tests": chosen[18:]},
    ]
    describe(project, "xfail-list.yaml", yaml.safe_dump(groups), "cuml")
    statuses = {key: "xfail" if group.get("run", True) else "skip" for group in groups[:3] for key in group["tests"]}
    assert_agrees(project, list(keys), lambda test: statuses.get(keys[test]), "--tag", "scikit-learn=1.6.1")


def test_torch_xpu_ops(project, rng, ids, suite):
    words = [
        f"test_{rng.choice(WORDS)}",
        f"{rng.choice(WORDS)}[f16",
        rng.choice(["mathtest", "TESTMATH"]),
        "f32",
        "h::test",
    ]
    describe(
        project,
        "skip_list_common.py",
        f"skip_dict = { {MODULES[0]: tuple(words), MODULES[1]: None} }\n",
        "torch-xpu-ops",
    )
    kept = {item["id"] for item in collect(suite, MODULES[0], "-k", " and ".join(f"not {word}" for word in words))}
    assert_agrees(project, ids, lambda test: test.startswith(MODULES[0]) and test not in kept and "skip")


def test_pytorch_dynamo(project, rng):
    keys = [f"{owner}.test_{word}" for owner in ("TestNN", "TestNNCPU", "MyTestNN") for word in WORDS]
    listed = rng.sample(keys, 6)
    for key in listed:
        project.write(f"dynamo_expected_failures/{key}", "")
    project.registry(include=[{"path": "dynamo_expected_failures", "format": "pytorch-dynamo"}])
    tests = {f"{file}::{key.replace('.', '::')}": key for key in keys for file in ("test_nn.py", "nn/test_init.py")}
    assert_agrees(project, list(tests), lambda test: tests[test] in listed and "xfail")


def test_tvm(project, rng):
    cases = [f"test_{word}{end}" for word in WORDS for end in ("", "_expanded")]
    everywhere, on_cuda = rng.sample(cases, 3), rng.sample(cases, 4)
    describe(
        project,
        "test_forward.py",
        f"unsupported_onnx_tests = {everywhere}\ntarget_skips = {{'cuda': {on_cuda}}}\n",
        "tvm",
    )
    targets = ["llvm", "cuda", "cuda -libs=cudnn", "nvptx"]
    tests = {
        f"onnx/test_forward.py::test_onnx_nodes[{target}-{case}]": (target, case)
        for target in targets
        for case in cases
    }

    def harness(test):
        target, case = tests[test]
        return (case in everywhere or (target.split()[0] == "cuda" and case in on_cuda)) and "skip"

    assert_agrees(project, list(tests), harness)


def test_mesa(project, rng):
    tests = [
        f"{api}{word}.{kind}"
        for api in ("dEQP-VK.api.", "spec@!opengl 1.1@")
        for word in WORDS
        for kind in ("r8", "r8_srgb", "#1")
    ]
    regexes = [rng.choice(["{}.r8$", "VK.*{}", "1@{}\\.", "{}.#1"]).format(word) for word in rng.sample(WORDS, 5)]
    project.write("ci/all-skips.txt", "# slow\n" + "\n".join(regexes[:3]))
    project.write("ci/radv-flakes.txt", regexes[3])
    project.write("ci/lvp-skips.txt", regexes[4])
    project.registry(include=[{"path": "ci/*.txt", "format": "mesa"}])

    def harness(test):
        is_skipped = any(re.search(regex, test) for regex in regexes[:3])
        return "+".join(["flaky"] * bool(re.search(regexes[3], test)) + ["skip"] * is_skipped)

    assert_agrees(project, tests, harness, "--tag", "config=radv")


class BackendTest:
    def __init__(self, *_):
        self.regexes = {"include": [], "exclude": [], "xfail": []}

    def __getattr__(self, name):
        return self.regexes[name].append

    def status(self, test):
        found = {
            kind: any(re.search(regex, test.split("::")[-1]) for regex in own) for kind, own in self.regexes.items()
        }
        is_skipped = found["exclude"] or (bool(self.regexes["include"]) and not found["include"])
        return "+".join(["skip"] * is_skipped + ["xfail"] * found["xfail"])


@pytest.mark.parametrize(
    "preset, kinds", [("onnx-backend", ["exclude", "xfail"]), ("migraphx", ["exclude", "include"])]
)
def test_onnx_backend(project, rng, preset, kinds):
    calls = [
        f"t.{kinds[i % 2]}(r'{rng.choice(['test_{}_', '{}.*cpu$', '^test_{}']).format(word)}')"
        for i, word in enumerate(rng.sample(WORDS, 5))
    ]
    text = "t = BackendTest(backend, __name__)\n"
    if preset == "migraphx":
        text += "if testname:\n    t.include(testname + '.*')\nelse:\n"
    text += "".join("    " * (preset == "migraphx") + call + "\n" for call in calls)
    describe(project, "backend_test.py", text, preset)
    names = {"BackendTest": BackendTest, "backend": None, "testname": None}
    exec(text, names)
    tests = [
        f"backend_test.py::OnnxBackendNodeModelTest::test_{start}{word}_{device}"
        for start in ("", "reduce_")
        for word in WORDS
        for device in ("cpu", "cuda")
    ]
    assert_agrees(project, tests, names["t"].status)


@pytest.mark.parametrize("arch, macro", [("aarch64", "ARM64"), ("x86_64", "X86_64")])
def test_openvino(project, rng, arch, macro):
    a, b, c, d, e, f = (
        rng.choice([".*{}.*", "smoke_{}/.*f16", ".*{}/Layer\\.Run/(?!f16).*"]).format(word)
        for word in rng.sample(WORDS, 6)
    )
    text = f"""
void f() {{
    std::vector<std::string> retVector{{R"({a})", "Layer",
#if defined(OPENVINO_ARCH_ARM64) && !defined(OPENVINO_ARCH_ARM)
        R"({b})",
#endif
    }};
#ifndef OPENVINO_ARCH_X86_64
    retVector.emplace_back(R"({c})");
#elif defined(OPENVINO_ARCH_X86)
    retVector.emplace_back(R"({d})");
#else
    retVector.emplace_back(R"({e})");
#endif
    // retVector.emplace_back(R"({f})");
}}
"""
    describe(project, "skip_tests_config.cpp", text, "openvino")
    compiler = ["g++", "-E", "-P", f"-DOPENVINO_ARCH_{macro}", "skip_tests_config.cpp"]
    regexes = re.findall(r'R"\((.*)\)"', subprocess.check_output(compiler, cwd=project.path, text=True))
    tests = [
        f"{size}_{word}/Layer::Run/{kind}"
        for size in ("smoke", "nightly")
        for word in WORDS
        for kind in ("f16", "f16_x", "i8")
    ]

    def harness(test):
        return any(re.fullmatch(regex, test.replace("::", ".")) for regex in regexes) and "skip"

    assert_agrees(project, tests, harness, "--tag", f"arch={arch}")


@pytest.mark.parametrize("tags", ["linux intel", "Win intel", "mac"])
def test_chromium(project, rng, tags):
    tests = [
        f'webgpu:api,{group}:{word}:format="{kind}"'
        for group in ("copy", "draw")
        for word in WORDS
        for kind in ("r8", "[1]", "?")
    ]
    rows = []
    for test in rng.choices(tests, k=40):
        cut = rng.randint(11, len(test))
        glob = rng.choice([test, test[:cut] + "*", test[:cut] + "*", test[: cut // 2] + "*" + test[cut:]])
        rows.append(
            (
                rng.choice([[], ["linux"], ["win"], ["intel", "linux"]]),
                glob,
                rng.choice(["Failure", "Skip", "Slow", "RetryOnFailure"]),
            )
        )
    lines = [
        f"crbug.com/dawn/1 {'[ %s ] ' % ' '.join(own) if own else ''}{glob} [ {word} ] # why\n"
        for own, glob, word in rows
    ]
    header = (
        "# tags: [ linux win\n#         mac ]\n# tags: [ intel ]\n# results: [ Failure RetryOnFailure Skip Slow ]\n"
    )
    describe(project, "expectations.txt", header + "".join(lines), "chromium")
    statuses = {"Failure": "xfail", "Skip": "skip", "RetryOnFailure": "flaky"}

    def harness(test):
        globs = sorted(dict.fromkeys(glob for _, glob, _ in rows), key=lambda glob: ("*" in glob, -len(glob)))
        for glob in globs:
            words = {word for own, other, word in rows if other == glob and set(own) <= set(tags.lower().split())}
            if words and re.fullmatch(".*".join(map(re.escape, glob.split("*"))), test):
                return "+".join(sorted(statuses[word] for word in words & set(statuses)))

    assert_agrees(project, tests, harness, "--tag", f"tags={tags}")
