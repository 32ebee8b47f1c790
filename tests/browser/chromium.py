"""Headless Chromium, for the tests, the benchmark and the README's picture."""
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
# The page unpacks its data after it has loaded. Gives the milliseconds until it has been drawn.
WAIT_UNTIL_DRAWN = """const done = arguments[0];
const check = () => document.querySelector("main h1") ? setTimeout(() => done(performance.now())) : wait();
const wait = () => requestAnimationFrame(check);
wait();"""


def start():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [*QUIET.split(), "--disable-component-update", "--hide-scrollbars"]:
        options.add_argument(flag)
    if os.geteuid() == 0:  # Chromium has no sandbox for root, and otherwise refuses to start
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def set_screen(driver, width, height, scheme="light"):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


def load(driver, address):
    """Loads it afresh, even if only the part after `#` is new. Gives the seconds that this took."""
    driver.get("about:blank")
    driver.get(address)
    return driver.execute_async_script(WAIT_UNTIL_DRAWN) / 1000
