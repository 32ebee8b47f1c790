"""A maintainer's steps through the HTML report. A test that takes `page` runs at a desktop's and a phone's width."""
import re

import pytest
from checkout import start
from harness import case, entry
from page import MARKUP, fill_with
from selenium.webdriver import Keys

ISSUE = "https://example.org/issues/7"
# Neither its entry's id nor its entry's match has the test's op or dtype.
FLOAT8 = "node::test_narrow_to_f8"


@pytest.fixture
def team(project):
    """Three runs on each of two systems."""
    start(
        project,
        entry(
            match={"name": "*_to_f8"}, id="fp8", reason=f"no kernel (see {ISSUE}).", owner="kernels", added="2024-05-01"
        ),
        entry(match={"name": "test_abs"}, id="fixed", reason="crashes on macOS", owner="kernels", issue=ISSUE),
        entry(match={"name": "test_pow"}, id="one-leg", added="2025-02-01"),
        entry("skip", {"name": "test_idle"}, id="idle"),
    )
    for system in ["linux", "windows"]:
        cases = [
            case(FLOAT8, "fail", "TypeError: no kernel for type 17", op="Cast", dtype="float8e4m3fn", opset=19),
            case(
                "node::test_widen_to_f8", "fail", "TypeError: no kernel for type 19", op="Pow", dtype="bool", opset=19
            ),
            case("node::test_cast", op="Cast", dtype="float32", opset=13),
            case("node::test_abs", op="Abs", dtype="float8e4m3fn", opset=13),
            case(
                "node::test_pow",
                "fail" if system == "windows" else "pass",
                "overflow",
                op="Pow",
                dtype="int8",
                opset=13,
            ),
            case("node::test_idle", "skip", op="Abs", dtype="bool", opset=13),
        ]
        project.ingest(cases, "--tag", f"os={system}", times=3)
    return project


def many_entries(project, count):
    project.registry(*[entry(match={"name": f"t{number}"}, id=f"entry-{number}") for number in range(count)])
    return [f"entry-{number}" for number in range(count)]


def test_the_chart_falls_when_the_team_prunes(project, page):
    many_entries(project, 25)
    results = {f"t{number}": "pass" if number < 17 else "fail" for number in range(25)}
    project.ingest(results, times=3)
    project.unskip("prune", "--write")
    project.ingest(results)
    page.open()
    assert page.shown("#trend .value") == ["25", "25", "25", "8"]
    heights = [dot.rect["y"] for dot in page.browser.find_elements("css selector", ".plot .masked circle")]
    assert heights[0] == heights[1] == heights[2] < heights[3]
    assert page.text("#trend figcaption") == "8 masked tests in run 4, 17 fewer than in run 1"
    page.click("#trend summary")
    assert page.rows("#trend")[:2] == [["run 4", "8", "0", "0", "25"], ["run 3", "25", "17", "0", "25"]]
    page.follow("17", "#trend")
    assert sorted(page.listed()) == sorted(f"t{number}" for number in range(17))


def test_search_finds_entries_by_their_tests(team, page):
    page.open()
    page.follow("Entries", "nav")
    page.search("cast float8e4m3fn")
    assert page.listed() == ["fp8"]
    # The entry has a test for each word, but none for both.
    page.search("cast bool")
    assert (page.listed(), page.text("[role=status]")) == ([], "0 of 4 match")
    page.search("OVERFLOW")
    assert page.listed() == ["one-leg"]


def test_an_entry_shows_its_tests_history_and_failure(team, page):
    page.open("view=entries")
    page.follow("one-leg")
    assert page.shown(".detail pre") == ["overflow"]
    assert page.shown(".detail .name") == ["node::test_pow"] * 2
    assert page.shown(".detail .name + small") == ["✗✗✗in os=windows: fails", "✓✓✓in os=linux: passed 3 runs in a row"]
    assert "os=windows: 1 test fails" in page.text(".detail dl")
    page.click(".detail .name a")
    assert page.shown(".detail h3:last-of-type + ul .chip") == ["failed"] * 3 + ["passed"] * 3


def test_a_red_square_opens_its_tests_and_entries(team, page):
    page.open("view=dtype")
    page.click(".bad a[aria-label^='Cast, dtype float8e4m3fn: 1 failing']")
    assert (page.listed(), page.shown(".covering li a")) == ([FLOAT8], ["fp8"])
    page.follow("1 entry")
    assert page.listed() == ["fp8"]


def test_the_address_keeps_the_filter_and_the_entry(team, page):
    page.open("view=entries")
    page.search("pow")
    page.choose("verdict", "needed")
    page.follow("fp8")
    page.open_again()
    assert page.shown(".detail h2") == ["fp8"]
    page.follow("← Back to the list")
    assert (page.listed(), page.shown(".detail")) == (["fp8"], [])
    assert [page.find(field).get_attribute("value") for field in ["input", "select"]] == ["pow", "needed"]
    page.back()
    assert page.shown(".detail h2") == ["fp8"]


def test_the_commands_that_it_names_apply_the_patch(team, page):
    page.open("view=entries&entry=fixed")
    assert page.shown(".detail .command code") == ["unskip prune --write fixed"]
    page.follow("Overview")
    commands = page.shown(".steps code")
    assert commands == ["unskip prune", "unskip prune --write", "unskip prune --narrow --write"]
    team.unskip(*commands[1].split()[1:])
    assert "fixed" not in team.read("unskip.yaml")


VIEWS = ["", "view=entries", "view=entries&entry=fp8", "view=tests&square=dtype%09Cast%09float8e4m3fn"]
VIEWS += [f"view=tests&test={FLOAT8}", "view=dtype", "view=runs"]


def test_every_view_is_legible_and_accessible_in_light_and_dark(team, page):
    page.open()
    backgrounds = set()
    for view in VIEWS:
        page.browser.execute_script("location.hash = arguments[0]", view)
        page.settle()
        page.browser.execute_script("document.querySelector('details')?.setAttribute('open', '')")
        assert (page.illegible(), page.is_too_wide()) == ([], False), view
        for scheme in ["light", "dark"]:
            page.set_screen(*page.size, scheme)
            assert page.accessibility_faults() == [], (view, scheme)
            backgrounds.add(page.find("body").value_of_css_property("background-color"))
    assert len(backgrounds) == 2


def test_printing_gives_every_entry(project, page):
    ids = many_entries(project, 130)
    page.open()
    assert re.findall(r"entry-\d+", page.printed()) == ids
    page.follow("Entries", "nav")
    page.search("entry-1")
    assert len(re.findall(r"entry-\d+", page.printed())) == 41
    assert len(page.listed()) == 25


def test_printing_cuts_no_column_off_a_wide_heat_map(project, desktop):
    dtypes = [f"long_name_of_type_{number}" for number in range(60)]
    project.ingest([case(dtype, op="Cast", dtype=dtype) for dtype in dtypes])
    desktop.open("view=dtype")
    assert sorted(re.findall(r"long_name_of_type_\d+", desktop.printed())) == sorted(dtypes)


def test_printing_says_what_it_leaves_out(project, desktop):
    many_entries(project, 2001)
    desktop.open("view=entries")
    # Making the PDF itself would take seconds.
    desktop.browser.execute_script("dispatchEvent(new Event('beforeprint'))")
    assert desktop.find(".more span").get_attribute("textContent") == "2,000 of 2,001 are shown."


def test_the_page_tells_its_date_commit_and_tags(team, desktop):
    desktop.open()
    commit = team.git("rev-parse", "HEAD")[:10]
    made, newest = desktop.text(".origin").split(" · ")
    assert re.fullmatch(rf"Made 20\d\d-\d\d-\d\d \d\d:\d\d UTC at main {commit}", made)
    assert re.fullmatch(r"Newest run: 2026-01-01 06:00 UTC \(.*os=windows.*\)", newest)


def test_the_overview_answers_a_maintainer(team, desktop):
    desktop.open()
    assert desktop.text("h1") == "1 of 4 entries can go"
    assert desktop.rows("#holds") == [
        ["Some tests fail, but the rest can be freed", "1"],
        ["A test never ran: it was skipped", "1"],
        ["Its tests still fail", "1"],
    ]
    assert desktop.rows("#causes") == [["TypeError: no kernel for type <n>", "2", "1"], ["overflow", "1", "1"]]
    assert desktop.shown("#oldest a")[:2] == ["fp8", "one-leg"]
    assert desktop.rows("#owners") == [["kernels", "2", "1"], ["(no owner)", "2", "0"]]
    assert desktop.rows("#doubts") == [["platform", "1", "1"]]
    assert desktop.rows("#environments") == [["os=linux", "3", "2"], ["os=windows", "3", "3"]]


def test_every_number_leads_to_what_it_counts(team, desktop):
    desktop.open()
    script = "return [...document.querySelectorAll('main a')].map(link => [link.textContent, link.hash])"
    links = [(re.search(r"\d+", text), address) for text, address in desktop.browser.execute_script(script)]
    counts = {address: number[0] for number, address in links if number and "entry=" not in address}
    assert len(counts) > 40
    follow = """const done = arguments[1];
        const count = () => done(document.querySelectorAll(".rows > .items > li").length);
        addEventListener("hashchange", count, {once: true});
        location.hash = arguments[0];"""
    assert {address: str(desktop.browser.execute_async_script(follow, address)) for address in counts} == counts


def test_the_legend_has_only_lines_that_are_drawn(project, desktop):
    project.registry(entry("skip"))
    project.ingest({"a": "pass"}, "--lifted", times=2)
    desktop.open()
    assert desktop.shown("#trend .legend li") == ["masked by an entry", "masked, yet passing"]
    project.ingest({"a": "skip"})
    desktop.open()
    assert len(desktop.shown("#trend .legend li")) == len(desktop.shown(".plot g:has(circle)")) == 3


def test_masked_has_one_meaning(team, desktop):
    desktop.open("view=dtype")
    assert "masked" not in desktop.text("main")
    assert desktop.find(".skipped a").accessible_name == "Abs, dtype bool: 1 skipped by an entry, 1s"


def test_the_focus_goes_on_after_show_more(project, page):
    ids = many_entries(project, 80)
    page.open("view=entries")
    for first_new in [25, 75]:
        page.find(".more button").send_keys(Keys.ENTER)
        assert page.focused().text == ids[first_new]
    assert (page.listed(), page.shown(".more")) == (ids, [])
    page.press(Keys.ENTER)
    assert (page.focused().tag_name, page.focused().text) == ("h2", ids[75])
    page.find(".detail a").send_keys(Keys.ENTER)
    page.settle()
    assert (page.focused().tag_name, page.focused().text) == ("a", ids[75])


def test_arrow_keys_move_in_a_heat_map(team, desktop):
    desktop.open("view=dtype")
    desktop.find("select").send_keys(Keys.TAB)
    assert desktop.focused().accessible_name.startswith("Abs, dtype bool")
    desktop.press(Keys.RIGHT, Keys.DOWN)
    assert len(desktop.shown(".heat a[tabindex='0']")) == 1
    desktop.press(Keys.ENTER)
    assert (desktop.listed(), desktop.focused().text) == ([FLOAT8], "Tests")


def test_filtering_a_heat_map(team, desktop):
    desktop.open("view=opset")
    desktop.search("a")
    assert desktop.shown("tbody th") == ["Abs", "Cast"]
    desktop.search("none")
    assert desktop.text("[role=status]") == "0 of 3 match"


def test_an_entry_shows_its_doubt_and_what_answers_it(team, desktop):
    desktop.open("view=entries&doubt=platform&entry=fixed")
    assert desktop.shown(".rows .doubt") == ["doubt: platform"]
    assert re.search("Doubt\nplatform, as it says 'macOS'.*would answer it", desktop.text(".detail dl"))


def test_web_addresses_are_links(team, desktop):
    for name in ["fp8", "fixed"]:
        desktop.open(f"view=entries&entry={name}")
        assert desktop.find(".detail dd a[rel=noreferrer]").get_attribute("href") == ISSUE


def test_markup_stays_text_and_does_not_widen_the_page(project, page):
    fill_with(project, MARKUP)
    page.open()
    foreign = "img, script:not([type]), [onmouseover], a:not([href^='#'], [href^='https://example.org/'])"
    for step in [
        "nav a",
        "#owners a",
        ".opener",
        ".detail .name a",
        "nav a[href$=opset]",
        ".heat a",
        "nav a[href$=runs]",
    ]:
        page.click(step)
        assert MARKUP in page.find("main").get_attribute("textContent"), step
        assert (page.browser.find_elements("css selector", foreign), page.is_too_wide()) == ([], False), step


def test_an_empty_project_and_an_outdated_address(project, desktop):
    desktop.open()
    assert (desktop.text("h1"), desktop.shown(".steps code")) == ("The registry has no entries", ["unskip ingest FILE"])
    for view in ["entries&entry=x&square=y&cause=z&verdict=v", "tests&test=x&run=9-constructor&under=u", "runs&run=1"]:
        desktop.browser.execute_script("location.hash = arguments[0]", f"view={view}")
        desktop.settle()
        assert "This report has no such" in desktop.text(".detail")
    desktop.follow("op × dtype")
    assert "Nothing to show: the history has no runs." in desktop.text("main")


def test_a_damaged_file_says_so(project, desktop):
    address = desktop.write_report()
    project.write("report.html", re.sub(r"(gzip'>.{40}).{8}", r"\1", project.read("report.html")))
    desktop.browser.get(address)
    desktop.open_again()
    assert desktop.text("h1") == "This report cannot be read"


def test_without_scripts_every_entry_shows(project, desktop):
    ids = many_entries(project, 150)
    desktop.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        desktop.browser.get(desktop.write_report())
        assert [cell.split()[0] for cell in desktop.shown("td:nth-child(2)")] == ids
    finally:
        desktop.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
