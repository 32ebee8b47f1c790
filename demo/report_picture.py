"""Usage: report_picture.py UNSKIP PICTURE. Draws the HTML report of the demo's project; see `make report-picture`."""
import subprocess
import sys
import tempfile
from pathlib import Path

import chromium

DEMO = Path(__file__).resolve().parent
WIDTH = 1200
HEIGHT = 960


def write_report(unskip: Path, folder: Path) -> Path:
    project = folder / "onnxruntime"
    subprocess.run([DEMO / "run", unskip, project], check=True, stdout=subprocess.DEVNULL)
    page = folder / "report.html"
    page.write_bytes(subprocess.check_output([unskip, "report", "--format", "html"], cwd=project))
    return page


def main(unskip: Path, picture: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, chromium.start() as browser:
        page = write_report(unskip.resolve(), Path(folder))
        chromium.set_screen(browser, WIDTH, HEIGHT)
        chromium.load(browser, page.as_uri())
        screenshot = browser.get_screenshot_as_png()
    picture.write_bytes(subprocess.check_output(["pngquant", "--strip", "--nofs", "128", "-"], input=screenshot))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
