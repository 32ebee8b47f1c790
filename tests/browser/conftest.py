import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"


@pytest.fixture(scope="session")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [*QUIET.split(), "--disable-component-update", "--window-size=1280,900"]:
        options.add_argument(flag)
    if os.geteuid() == 0:  # Chromium has no sandbox for root, and otherwise refuses to start
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture
def visit(chromium, project):
    """Opens the project's report. Script errors and breaches of the page's policy fail the test."""

    def open_report():
        project.write("report.html", project.unskip("report", "--format", "html").stdout)
        chromium.get((project.path / "report.html").as_uri())
        return chromium

    yield open_report
    assert chromium.get_log("browser") == []
