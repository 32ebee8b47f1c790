"""What the terminal UI tells of environments, doubts, covered tests and marks, and how it waits and leaves."""
import os
import signal
import time
from pathlib import Path

import pytest
from harness import case, entry
from terminal import PATIENCE, Terminal

TESTS = ["conv_int8", "conv_fp16", "pool_bool"]


@pytest.fixture
def terminal(project):
    project.write("ops.tsv", "name\top\nconv_int8\tConvInteger\n")
    project.registry(
        entry(id="first", match={"name": {"regex": "[8l]$"}}, reason="wrong sums"),
        entry(id="second", match={"name": "conv_fp16"}, reason="fails on Windows"),
        facets={"rules": ["_(?<dtype>[a-z0-9]+)$"], "catalogs": ["ops.tsv"]},
        policy={"min_passes": 1},
        verify={"runner": "command", "command": ["sh", "wait.sh", "{tests}"]},
    )
    project.write("wait.sh", "trap '' HUP TERM; echo $$ >pid; exec sleep 600\n")
    project.ingest({f"s::{test}": "pass" for test in TESTS}, "--complete", "--tag=config=cpu")
    results = {f"s::{test}": "fail" if test == "conv_int8" else "pass" for test in TESTS}
    project.ingest(results, "--complete", "--tag=config=cuda")
    terminal = Terminal(project)
    yield terminal
    terminal.close()


def test_the_filter_finds_entries_by_the_tests_that_they_cover(terminal):
    terminal.start()
    filters = {
        "pool_b": ["first"],
        "convinteger": ["first"],
        "ConvInteger sums": ["first"],
        "conv float16": ["second"],
        "conv bool": [],
        "conv !pool": ["second"],
        "doubt=platform": ["second"],
        "held=cuda": ["first"],
    }
    for words, ids in filters.items():
        terminal.press("/", "C-u")
        terminal.type(f"{words}\n")
        screen = terminal.wait_until(lambda screen: f" /{words} " in screen and f" {len(ids)}/2  ? help" in screen)
        assert f" {len(ids)}/2  ? help" in screen, screen
        assert [name for name in ["first", "second"] if f"  {name}  " in screen] == ids


def test_a_row_tells_of_a_doubt_that_holds_its_entry(terminal, project):
    project.write("skips.txt", "s::conv_fp16  # fails on Windows\ns::pool_bool  # wrong\n")
    project.registry(include=[{"path": "skips.txt", "format": "pattern", "pattern": r"^(?<test>\S+)"}])
    terminal.start()
    terminal.wait_for("doubt: fails on")
    assert terminal.screen().count("doubt: ") == 1


def test_environments(terminal):
    terminal.start()
    terminal.type("/first\n")
    terminal.wait_for("held by    cuda: 1 test fails\n proven in  cpu\n")
    terminal.press("E")
    terminal.wait_for("   holds back 1 entry: tests fail there")
    lines = [line.strip() for line in terminal.screen().splitlines()]
    assert lines[2].startswith("cpu  live, 1 run") and lines[3].startswith("cuda  live, 1 run")


def test_the_details_quote_a_mark(terminal, project):
    source = (
        "import pytest\n\n@pytest.mark.xfail(\n    reason='\x1b[2J slow',\n)\ndef test_sum():\n\tassert 0\n\n# far\n"
    )
    project.write("test_sums.py", source.replace("\n", "\r\n"))
    project.registry(include=[{"path": "test_sums.py", "format": "pytest"}])
    terminal.start()
    terminal.wait_for(">    5 │ )\n      6 │ def test_sum():\n      7 │  assert 0\n")
    screen = terminal.screen()
    assert ">    3 │ @pytest.mark.xfail(" in screen and "[2J slow" in screen and "far" not in screen


@pytest.mark.sanitized_once
def test_keys_that_are_typed_while_a_view_is_prepared_are_kept(terminal, project):
    project.ingest([case(f"s::t{n}_int16", "fail", f"no kernel {n}") for n in range(5000)], "--tag=config=cpu")
    terminal.start()
    terminal.type("2/dtype=int16 t4999_\n")
    terminal.wait_for(" 1/5000  ? help")
    terminal.type("3")
    terminal.wait_for("╲")
    terminal.type("/name=conv_int8\n")
    terminal.wait_for(" /name=conv_int8  Enter open")
    terminal.wait_for(" 1/1  ? help")
    terminal.type("R")
    terminal.quit()


@pytest.mark.unsanitized
@pytest.mark.skipif("UNSKIP_SANITIZED" in os.environ, reason="no cap on memory lets it start")
def test_it_gives_the_terminal_back_when_memory_runs_out(terminal, project):
    terminal.start(before="ulimit -d 60000;")
    project.write("skips.txt", "".join(f"s::test{number}\n" for number in range(300_000)))
    project.registry(include=[{"path": "skips.txt", "format": "lines"}])
    terminal.wait_for("exit=2")
    assert "unskip: out of memory" in terminal.screen() and "1 Entries" not in terminal.screen()


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    try:
        return stat.read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.unsanitized
@pytest.mark.parametrize("hears_hangup", [True, False])
@pytest.mark.parametrize("key", ["1", "v", "e"])
def test_it_exits_when_its_terminal_is_killed(terminal, project, key, hears_hangup):
    project.write("start.sh", ("" if hears_hangup else "trap '' HUP; ") + 'echo $$ >ui; exec "$@"\n')
    terminal.start("--tag=config=cuda", before="VISUAL='sh wait.sh' sh start.sh")
    terminal.type(f"/first\n{key}")
    if key != "1":
        terminal.wait_until(lambda _: (project.path / "pid").exists() and project.read("pid"))
    started = [int(project.read(name)) for name in ["ui", "pid"] if (project.path / name).exists()]
    # An editor that will not hear of it is not killed, as it may hold unsaved text.
    ending = started[:1] if key == "e" else started
    terminal.hang_up()
    deadline = time.monotonic() + PATIENCE / 3
    while any(map(is_running, ending)) and time.monotonic() < deadline:
        time.sleep(0.02)
    left = [pid for pid in started if is_running(pid)]
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    assert len(started) == (1 if key == "1" else 2)
    assert not set(left) & set(ending)
