"""The syntax of newer Pythons, in a file that is read as a list."""
import pytest

TEST = "@skip('why')\ndef test_a(): pass\n"

STRINGS = [
    'f"{names["(a"]}"',
    'f"{f"{f"{1}"}"}"',
    "f'{x  # it's a } comment\n}'",
    'f"{", ".join([\n    a,\n    b,\n])}"',
    'f"{x:#x} {y!r:\'^{widths["y"]}} {{ ( }}"',
    'f"{ {"a": 1}["a"] } {(lambda: ")")()} {x[1:]}"',
    r'f"\N{LEFT PARENTHESIS} {"\n".join(x)} \""',
    r'rf"\N{"("} \{"["}"',
    'f"""{"""(""" if"{"else 1}"""',
    't"{names["(a"]}"',
    'Rt"{x # "\n}"',
    '"{"',
]


def include(project, text):
    project.registry(include=[{"path": project.write("test_x.py", text), "format": "pytorch-onnx"}])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("string", STRINGS)
def test_a_string_ends_where_python_ends_it(project, string, line_end):
    include(project, f"x = {string}\n{TEST}".replace("\n", line_end))
    assert [item["line"] for item in project.entries()] == [2 + string.count("\n")]


@pytest.mark.parametrize("string", ['f"{x"', 'f"{x:>3"', 'f"{x # }"', 'f"{' * 1000], ids=lambda string: string[:9])
def test_a_field_that_is_not_closed_is_refused(project, string):
    include(project, f"\nx = {string}\n{TEST}")
    assert "test_x.py:2: bad Python: the string is not closed" in project.refusal("status")


def test_a_generic_class_inherits(project):
    include(project, "class Base:\n    @skip('why')\n    def test_a(self): pass\nclass TestChild[T](Base): pass\n")
    assert project.json_lines("match", stdin="test_x.TestChild::test_a")[0]["entries"]
