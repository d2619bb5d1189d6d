"""Chromium at a phone's size. It can reach loopback alone."""

import base64
import os
import shutil
import time
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from support.phones import until

WIDTH, HEIGHT = 360, 640
QUIET = """--headless=new --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync
    --disable-component-update --disable-default-apps --disable-domain-reliability --no-pings --no-proxy-server
    --disable-dev-shm-usage --disable-features=AutofillServerCommunication,OptimizationHints,MediaRouter""".split()


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.get(url)
        return self

    def run(self, script, *given):
        return self.driver.execute_script(script, *given)

    def text(self, selector="body"):
        return " ".join(self.run("return document.querySelector(arguments[0])?.innerText ?? ''", selector).split())

    def sees(self, words, selector="body"):
        until(lambda: words in self.text(selector))

    def find(self, selector):
        return until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector))[0]

    def tap(self, words, leaves=True):
        """The link, button or label that shows these words. Unless it `leaves` no page, this waits for the next."""
        script = """window.old = true;
            const found = [...document.querySelectorAll('a, button, label, summary')]
                .find(one => one.checkVisibility() && one.innerText.includes(arguments[0]));
            found?.scrollIntoView({block: 'center'});
            return found"""
        until(lambda: self.run(script, words)).click()
        self.run("sessionStorage.clear()")  # a person's next tap would come later than ours
        until(lambda: not leaves or self.run("return !window.old && document.readyState == 'complete'"))

    def delay(self, milliseconds):
        speeds = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        self.driver.execute_cdp_cmd("Network.enable", {})
        self.driver.execute_cdp_cmd("Network.emulateNetworkConditions", {"latency": milliseconds, **speeds})
        return self

    def double_tap(self, words, gap):
        """Twice on one spot, `gap` seconds apart, whatever has come to lie there by then."""
        script = """const found = [...document.querySelectorAll('button')]
                .find(one => one.checkVisibility() && one.innerText.includes(arguments[0]));
            found?.scrollIntoView({block: 'center'});
            window.old = true, sessionStorage.clear();
            return found?.getBoundingClientRect()"""
        box = until(lambda: self.run(script, words))
        spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left", "clickCount": 1}
        first = time.time()
        for late in (0, gap):
            time.sleep(max(0, first + late - time.time()))
            for kind in ("mousePressed", "mouseReleased"):  # stamped, so that a busy machine cannot widen the gap
                self.driver.execute_cdp_cmd(
                    "Input.dispatchMouseEvent", {"type": kind, "timestamp": first + late, **spot}
                )
        until(lambda: self.run("return !window.old && document.readyState == 'complete'"))

    def bottom_of(self, selector):
        """How far down the page it ends."""
        return self.run(
            "return document.querySelector(arguments[0]).getBoundingClientRect().bottom + scrollY", selector
        )

    def overflow(self):
        """Whatever reaches past the side of the screen, or of the box that it is set in."""
        return self.run(
            """return [...document.querySelectorAll('body *:not(svg *, option)')].filter(one => {
                const box = one.getBoundingClientRect(), words = one.matches('a, button, p, h1, h2, li, label');
                return box.left < -1 || box.right > arguments[0] + 1 || (words && one.scrollWidth > one.clientWidth + 1)
            }).map(one => one.outerHTML.slice(0, 120))""",
            WIDTH,
        )

    def complaints(self):
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]

    def photograph(self, file):
        """The whole page, however long."""
        self.driver.execute_async_script("document.fonts.ready.then(() => arguments[0]())")
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": self.run("return document.body.scrollHeight"), "scale": 1}
        shot = self.driver.execute_cdp_cmd("Page.captureScreenshot", {"captureBeyondViewport": True, "clip": clip})
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(base64.b64decode(shot["data"]))


@contextmanager
def launched(downloads):
    """A missing browser is a failure, and never a reason to skip."""
    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium and chromedriver, "install chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in (*QUIET, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    metrics = {"width": WIDTH, "height": HEIGHT, "pixelRatio": 1.5, "touch": False}
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": metrics})
    options.add_experimental_option(
        "prefs", {"download.default_directory": str(downloads), "intl.accept_languages": "en"}
    )
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options=options, service=Service(chromedriver)) as driver:
        yield Browser(driver)
