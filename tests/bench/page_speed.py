"""How long the HTML report takes in Chromium to load, and to answer each step of a filter."""
import statistics

import chromium


def typing(words):
    return [("input", words[:length]) for length in range(1, len(words) + 1)] + [("input", "")]


# A view, and the values that its fields get in turn.
FILTERS = {
    "a search for entries": ("entries", typing("gelu float16")),
    "a verdict or an order": (
        "entries",
        [("[name=verdict]", "needed"), ("[name=sort]", "tests"), ("[name=verdict]", "")],
    ),
    "a search for tests": ("tests", typing("gelu float16")),
    "a search for ops": ("dtype", typing("gelu")),
}
# Gives the seconds until the new rows are laid out. The wait for the screen's next frame is left out.
STEP = """const field = document.querySelector(arguments[0]);
const started = performance.now();
field.value = arguments[1];
field.dispatchEvent(new Event(field.matches("input") ? "input" : "change"));
document.body.getBoundingClientRect();
return (performance.now() - started) / 1000"""
OPEN_VIEW = """location.hash = `view=${arguments[0]}`;
setTimeout(() => requestAnimationFrame(() => setTimeout(arguments[1])))"""


def time_page(page, repeats):
    """The median time of the first load, and for each filter that of its slowest step."""
    loads = []
    steps = {name: [] for name in FILTERS}
    with chromium.start() as browser:
        chromium.set_screen(browser, 1280, 900)
        for _ in range(repeats):
            loads.append(chromium.load(browser, page.as_uri()))
            for name, (view, values) in FILTERS.items():
                browser.execute_async_script(OPEN_VIEW, view)
                steps[name].append([browser.execute_script(STEP, *value) for value in values])
    slowest = {name: max(map(statistics.median, zip(*rounds))) for name, rounds in steps.items()}
    return statistics.median(loads), slowest
