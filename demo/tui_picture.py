"""Usage: tui_picture.py UNSKIP PICTURE. Draws the terminal UI on the demo's project, from a real tmux, as SVG."""
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.sax.saxutils import escape

DEMO = Path(__file__).resolve().parent
COLUMNS, LINES = 100, 28
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8, 17, 8
GROUND, INK, DIM_INK = "#1c2128", "#e6edf3", "#9aa5b1"
COLOURS = {"31": "#ff8a80", "32": "#7ee787", "33": "#e3c060", "36": "#76d7ea"}


@dataclass(frozen=True)
class Look:
    colour: str = ""
    bold: bool = False
    dim: bool = False
    reverse: bool = False


def capture(unskip: Path, folder: Path) -> str:
    """The screen with its escape codes, with the cursor on the first partial entry."""

    def tmux(*words: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(folder / "socket"), *words]
        environment = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "GIT_CEILING_DIRECTORIES": str(folder)}
        return subprocess.check_output(command, env=environment, encoding="utf-8")

    def await_screen(*texts: str) -> None:
        deadline = time.monotonic() + 60
        while not all(text in tmux("capture-pane", "-p") for text in texts):
            if time.monotonic() > deadline:
                raise SystemExit(f"the terminal UI did not show {texts}")
            time.sleep(0.05)

    project = folder / "demo"
    subprocess.run([DEMO / "run", unskip, project], check=True, stdout=subprocess.DEVNULL)
    program = shlex.join([str(unskip), "-C", str(project), "tui"])
    tmux("start-server", ";", "set", "-g", "status", "off", ";", "new", "-d", f"-x{COLUMNS}", f"-y{LINES}", program)
    try:
        await_screen("? help")
        tmux("send-keys", "jjjj")
        await_screen("op=DeformConv", "no git checkout")
        return tmux("capture-pane", "-p", "-e", "-N")
    finally:
        tmux("kill-server")


def change_look(look: Look, code: str) -> Look:
    changes = {
        "0": Look(),
        "1": replace(look, bold=True),
        "2": replace(look, dim=True),
        "7": replace(look, reverse=True),
        "39": replace(look, colour=""),
    }
    if code in COLOURS:
        return replace(look, colour=COLOURS[code])
    return changes.get(code, look)


def draw_text(text: str, column: int, line: int, look: Look) -> Iterator[str]:
    """Each word is put on its own column, so that the reader's font cannot shift the layout."""
    ink = look.colour or (DIM_INK if look.dim else INK)
    top = line * CELL_HEIGHT
    if look.reverse:
        size = f'width="{len(text) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
        yield f'<rect x="{column * CELL_WIDTH}" y="{top}" {size} fill="{ink}"/>'
        ink = GROUND
    weight = ' font-weight="bold"' if look.bold else ""
    for words in re.finditer(r"\S+(?: \S+)*", text):
        place = f'x="{(column + words.start()) * CELL_WIDTH}" y="{top + 13}"'
        yield f'<text {place} textLength="{len(words[0]) * CELL_WIDTH}" fill="{ink}"{weight}>{escape(words[0])}</text>'


def draw(screen: str) -> Iterator[str]:
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, LINES * CELL_HEIGHT + 2 * MARGIN
    size = f'width="{width}" height="{height}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">'
    yield f'<rect {size} rx="6" fill="{GROUND}"/>'
    font = 'font-family="\'DejaVu Sans Mono\',Menlo,Consolas,monospace" font-size="13.3"'
    yield f'<g transform="translate({MARGIN} {MARGIN})" {font}>'
    look = Look()
    for line, content in enumerate(screen.splitlines()):
        column = 0
        for codes, text in re.findall("\x1b\\[([0-9;]*)m|([^\x1b]+)", content):
            for code in codes.split(";"):
                look = change_look(look, code)
            yield from draw_text(text, column, line, look)
            column += len(text)
    yield "</g></svg>"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        shown = capture(Path(sys.argv[1]).resolve(), Path(scratch).resolve())
    Path(sys.argv[2]).write_text("".join(f"{part}\n" for part in draw(shown)), encoding="utf-8")
