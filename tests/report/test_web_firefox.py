"""The page in Firefox, which Playwright can drive only in a build of its own."""

import json
import shutil
import subprocess

import pytest
from marionette_driver import By, Wait
from marionette_driver.geckoinstance import DesktopInstance, GeckoInstance
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

import dr
from tests.report.browsing import ARABIC, HIGHLIGHTED
from tests.support import QUOTE, need

# Marionette's own preferences stop updates, telemetry and the like. These stop whatever is left from connecting.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}
SHOWN_CARDS = "[...document.querySelectorAll('main .card')].filter(card => card.checkVisibility()).length"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = need(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    profile = tmp_path_factory.mktemp("firefox")
    preferences = GeckoInstance.required_prefs | DesktopInstance.desktop_prefs | OFFLINE | {"marionette.port": 0}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--offline", "--marionette", "--no-remote", "--profile", profile]
    environment = {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            Wait(None, timeout=120, interval=0.2, ignored_exceptions=OSError).until(lambda _: port.read_text())
            driver = Marionette(host="127.0.0.1", port=int(port.read_text()))
            driver.start_session()
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


class Page:
    def __init__(self, driver, path, width):
        self.driver = driver
        driver.set_window_rect(width=width, height=900)
        driver.navigate(path.as_uri())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def value(self, expression):
        return self.driver.execute_script("return " + expression, sandbox=None)

    def expect(self, expression, value):
        Wait(self.driver, timeout=15).until(
            lambda _: self.value(expression) == value, message=f"{expression} != {value}"
        )


@pytest.fixture
def report(varied, tmp_path):
    dr.compile_report(varied, out=tmp_path / "report.html")
    return tmp_path / "report.html"


def test_search_highlights_and_back(firefox, report):
    page = Page(firefox, report, 1300)
    page.find("[name=search]").send_keys("パン")
    page.expect(SHOWN_CARDS, 1)
    page.expect(HIGHLIGHTED, ["パン"])
    page.find(".card:not(.filtered-out) a[href^='#ref-']").click()
    page.expect(SHOWN_CARDS, 10)
    for move in (firefox.go_back, firefox.refresh):
        move()
        page.expect(SHOWN_CARDS, 1)
        page.expect("document.querySelector('[name=search]').value", "パン")
    page.find("[type=reset]").click()
    page.expect(SHOWN_CARDS, 10)


@pytest.mark.parametrize("width", [1300, 500])
def test_a_citation_opens_and_closes(firefox, report, width):
    page = Page(firefox, report, width)
    assert page.value("document.documentElement.scrollWidth <= innerWidth")
    for close in (firefox.go_back, lambda: page.find("dialog button").send_keys(Keys.ESCAPE)):
        page.find("#summary .cite").click()
        assert page.find("dialog mark").text == QUOTE
        text, passage = page.find("#summary").rect, page.find("dialog").rect
        assert (passage["x"] > text["x"] + text["width"]) == (width == 1300)
        close()
        page.expect("[document.querySelector('dialog').open, history.state.citation]", [False, -1])
        assert firefox.get_url() == report.as_uri()
    assert page.value("document.querySelector('.card > :lang(ar):dir(rtl)').textContent") == ARABIC
