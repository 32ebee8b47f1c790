"""Checkouts with many files of tests, and a history of them."""
import shutil
from datetime import timedelta
from xml.sax.saxutils import quoteattr

from projects import START, git, start_checkout

TESTS_IN_FILE = 10
FILES_IN_FOLDER = 20
MARKS = {"pytest": "@pytest.mark.xfail(reason='known')", "pytorch-onnx": "@skip('known')"}

PARSE_ALL = """import ast, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.py"):
    ast.parse(path.read_bytes())"""


def write_registry(folder, tree, list_format):
    (folder / "unskip.yaml").write_text(f"version: 1\ninclude: [{{path: '{tree}/**/*.py', format: {list_format}}}]\n")


def write_results(path, tests):
    cases = "".join(f"<testcase classname={quoteattr(suite)} name={quoteattr(name)}/>\n" for suite, name in tests)
    path.write_text(f'<testsuite name="pytest">\n{cases}</testsuite>\n')
    return path


def generated_source(number, mark):
    """All files share the names of their class and their tests. The first test has a mark."""
    body = "".join(f"        assert compute({number}, {line}, dtype='float32') == [{line}, 0.5]\n" for line in range(8))
    methods = "\n".join(f"    def test_case{test}(self):\n{body}" for test in range(TESTS_IN_FILE))
    return f"import pytest\n\n\nclass TestOps:\n    {mark}\n{methods}"


def generated_project(workshop, files, list_format="pytest"):
    folder = workshop.folder / f"{list_format}-{files}"
    if folder.exists():
        return folder
    tests = []
    for number in range(files):
        module = f"tests.part{number // FILES_IN_FOLDER}.test_file{number}"
        path = folder / (module.replace(".", "/") + ".py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(generated_source(number, MARKS[list_format]))
        tests += [(f"{module}.TestOps", f"test_case{test}") for test in range(TESTS_IN_FILE)]
    write_registry(folder, "tests", list_format)
    start_checkout(folder)
    results = write_results(workshop.folder / f"{folder.name}.xml", tests)
    for run in range(3):
        workshop.ingest(folder, results, START + timedelta(hours=run + 1))
    return folder


def copied_project(workshop, package):
    """The Python of an installed package, with a run of one test."""
    folder = workshop.folder / package.name
    shutil.copytree(package, folder / package.name, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    write_registry(folder, f"{package.name}/tests", "pytest")
    start_checkout(folder)
    git(folder, "gc")
    workshop.ingest(folder, write_results(workshop.folder / "one.xml", [("suite", "test")]), START)
    return folder


def stage_a_test(folder):
    with min(folder.rglob("test_*.py")).open("a") as file:
        file.write("# changed\n")
    git(folder, "add", "--update")
