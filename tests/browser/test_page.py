from harness import case, entry
from page import MARKUP, fill_with
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def shown(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.offsetParent).map(e => e.textContent)"
    return page.execute_script(script, selector)


def ids(page):
    return shown(page, "#entries td b")


def test_filtering_5000_entries(project, visit):
    project.registry(*[entry(match={"name": f"t{n}"}, id=f"e{n}", reason=f"Bug-{n % 1000}.") for n in range(5000)])
    project.ingest({f"t{n}": "pass" if n >= 4000 else "fail" for n in range(5000)}, times=3)
    page = visit()
    search = find(page, "#entries input")
    assert len(ids(page)) == 100
    search.send_keys("bug-999.", Keys.ENTER)
    assert ids(page) == ["e4999", "e999", "e1999", "e2999", "e3999"]
    Select(find(page, "#entries select")).select_by_visible_text("stale: can go (1000)")
    assert ids(page) == ["e4999"]
    search.send_keys(" nothing")
    assert (ids(page), find(page, "#entries output").text) == ([], "0 of 5000 match")
    find(page, "a[data-verdict=removable]").click()
    assert find(page, "#entries output").text == "1000 of 5000 match; the first 100 are shown"
    for label in ("Show 500 more", "Show 400 more"):
        assert shown(page, "#entries button") == [label]
        find(page, "#entries button").click()
    assert ids(page) == [f"e{n}" for n in range(4000, 5000)]
    assert shown(page, "#entries button") == []


def test_filtering_a_heat_map(project, visit):
    outcomes = {"Abs": "pass", "ReduceMax": "fail", "ReduceMin": "pass"}
    project.ingest([case(op, outcome, op=op, dtype="bool", opset=13) for op, outcome in outcomes.items()])
    page = visit()
    find(page, "#dtype input").send_keys("reduce")
    assert shown(page, "#dtype tbody th") == ["ReduceMax", "ReduceMin"]
    Select(find(page, "#opset select")).select_by_value("trouble")
    assert shown(page, "#opset tbody th") == ["ReduceMax"]


def test_markup_stays_text_and_does_not_widen_the_page(project, visit):
    fill_with(project, MARKUP)
    page = visit()
    assert len(page.find_elements(By.CSS_SELECTOR, "img, script, [onmouseover], a[href^=javascript]")) == 1
    assert shown(page, "#opset tbody th") == [MARKUP]
    assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    find(page, "#entries input").send_keys("id</td></script>")
    assert ids(page) == ["id" + MARKUP]


def test_light_and_dark(visit):
    page = visit()
    for scheme, background in [("dark", "rgba(19, 22, 27, 1)"), ("light", "rgba(255, 255, 255, 1)")]:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        assert find(page, "body").value_of_css_property("background-color") == background


def test_without_scripts_every_entry_shows(project, chromium, visit):
    project.registry(*[entry(match={"name": f"t{n}"}) for n in range(150)])
    chromium.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        page = visit()
        assert (len(ids(page)), shown(page, "form")) == (150, [])
    finally:
        chromium.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
