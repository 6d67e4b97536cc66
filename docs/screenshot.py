"""Make docs/report.png from a report, with Chromium: `python docs/screenshot.py report.html`."""

import os
import shutil
import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

RESULT = "bandit.exp3"
FLAGS = "headless hide-scrollbars disable-gpu no-first-run disable-background-networking disable-component-update"


def main(report: Path) -> None:
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        sys.exit("chromium and chromedriver must be on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in [*FLAGS.split(), *["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        metrics = {"width": 1280, "height": 1600, "deviceScaleFactor": 1.5, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        browser.get(f"{report.resolve().as_uri()}#r-{RESULT}")
        WebDriverWait(browser, 30).until(lambda _: browser.find_elements("css selector", "body.ready"))
        card = browser.find_element("id", f"r-{RESULT}")
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics | {"height": card.size["height"] + 32})
        browser.execute_script("arguments[0].scrollIntoView()", card)
        browser.save_screenshot(Path(__file__).with_name("report.png"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
