"""Uses the HTML report as a person does: by clicks, keys and what is visible."""
import base64
import os
import subprocess
from pathlib import Path

import chromium
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

SHOWN = """return [...document.querySelectorAll(arguments[0])]
    .filter(element => element.checkVisibility()).map(element => element.textContent)"""
# The page answers a link in a task of its own.
SETTLE = "requestAnimationFrame(() => setTimeout(arguments[0]))"
AXE = """axe.run({resultTypes: ["violations"]}).then(results => arguments[0](results.violations
    .filter(fault => ["serious", "critical"].includes(fault.impact))
    .map(fault => `${fault.id}: ${fault.nodes[0].html} ${fault.nodes[0].failureSummary}`)))"""
# Each visible text that is small, or that a reader would have to scroll sideways for.
ILLEGIBLE = """const faults = [];
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (walker.nextNode()) {
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    const box = range.getBoundingClientRect();
    const size = parseFloat(getComputedStyle(walker.currentNode.parentElement).fontSize);
    const isFaulty = box.left < 0 || box.right > innerWidth || size < 12 || box.height < 11;
    if (walker.currentNode.data.trim() && box.width && isFaulty) faults.push(walker.currentNode.data);
}
return faults"""


class Visitor:
    def __init__(self, browser, project):
        self.browser = browser
        self.project = project

    def set_screen(self, width, height, scheme="light"):
        self.size = width, height
        chromium.set_screen(self.browser, width, height, scheme)

    def write_report(self):
        self.project.write("report.html", self.project.unskip("report", "--format", "html").stdout)
        return (self.project.path / "report.html").as_uri()

    def open(self, fragment=""):
        chromium.load(self.browser, f"{self.write_report()}#{fragment}")

    def open_again(self):
        chromium.load(self.browser, self.browser.current_url)

    def settle(self):
        self.browser.execute_async_script(SETTLE)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def shown(self, selector):
        return self.browser.execute_script(SHOWN, selector)

    def text(self, selector):
        return self.browser.execute_script("return document.querySelector(arguments[0]).innerText", selector)

    def rows(self, selector):
        script = """return [...document.querySelectorAll(arguments[0] + " tbody tr")]
            .map(row => [...row.cells].map(cell => cell.innerText.split("\\n")[0]))"""
        return self.browser.execute_script(script, selector)

    def listed(self):
        return self.shown(".opener")

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def follow(self, text, within="body"):
        self.find(within).find_element(By.LINK_TEXT, text).click()
        self.settle()

    def back(self):
        self.browser.back()
        self.settle()

    def choose(self, menu, value):
        Select(self.find(f"select[name={menu}]")).select_by_value(value)

    def search(self, words):
        self.find("input").clear()
        self.find("input").send_keys(words)

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()
        self.settle()

    def focused(self):
        return self.browser.switch_to.active_element

    def printed(self):
        pdf = base64.b64decode(self.browser.execute_cdp_cmd("Page.printToPDF", {})["data"])
        return subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()

    def illegible(self):
        return self.browser.execute_script(ILLEGIBLE)

    def is_too_wide(self):
        return self.browser.execute_script("return document.documentElement.scrollWidth > innerWidth")

    def accessibility_faults(self):
        if not self.browser.execute_script("return Boolean(window.axe)"):
            self.browser.execute_script(Path(os.environ["AXE"]).read_text())
        return self.browser.execute_async_script(AXE)
