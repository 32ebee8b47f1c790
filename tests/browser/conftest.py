import chromium
import pytest
from visitor import Visitor

SCREENS = {"desktop": (1280, 900), "phone": (390, 800)}


@pytest.fixture(scope="session")
def browser():
    with chromium.start() as driver:
        yield driver


@pytest.fixture
def desktop(browser, project):
    """Script errors and breaches of the page's policy fail the test."""
    visitor = Visitor(browser, project)
    visitor.set_screen(*SCREENS["desktop"])
    yield visitor
    assert browser.get_log("browser") == []


@pytest.fixture(params=SCREENS)
def page(desktop, request):
    desktop.set_screen(*SCREENS[request.param])
    return desktop
