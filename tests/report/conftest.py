"""Chromium, and a study to show in it."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import dr
from tests.report.browsing import ARABIC
from tests.support import item, need, sourced


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    need(found, "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a study's page. The test fails if the page logs an error or asks for anything."""
    complaints, contexts = [], []

    def open_page(study, brief=False, **options):
        dr.compile_report(study, out=tmp_path / "report.html", brief=brief)
        contexts.append(browser.new_context(offline=True, **options))
        page, url = contexts[-1].new_page(), (tmp_path / "report.html").as_uri()
        page.set_default_timeout(15_000)
        page.on("console", lambda message: complaints.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", lambda request: None if request.url.startswith(url) else complaints.append(request.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def varied(study):
    """Ten items that count, in several languages, with prose under the first sub-question."""
    trial = sourced(authors=["First, A.", "Second, B.", "Third, C.", "Zoë Fourth"])
    ids = study.record(
        trial,
        item("trial", "sq-002", excerpt="Bills fell by a third in the café’s first winter."),
        item("wind", excerpt="A strong wind iced the coil.", stance="refutes", claim="They shrug off frost"),
        item("coil", excerpt="The coil faces the wind."),
        item("bread", "sq-002", excerpt="パンの値段が上がった。"),
        item("van", "sq-002", excerpt="バンの値段が下がった。"),
        item("korea", "sq-002", excerpt="한국의 겨울은 춥다."),
        item("arabic", "sq-003", excerpt=ARABIC, title="Python في الشتاء البارد", note="NumPy أسرع بكثير هنا!"),
        item("hebrew", "sq-003", excerpt="\u202bשָׁלוֹם רב לכם\u202c"),
        item("german", "sq-003", excerpt="Die Pumpe ist auch bei Frost nicht laut."),
        item("faint", "sq-003", excerpt="A rumour about compressors.", relevance=0.1),
    ).ids
    study.write("findings/summary.md", f"They stay efficient [@{ids[0]}].")
    study.write("findings/sq-001.md", f"Mostly they *cope*\nwell [@{ids[0]}].\n\nIce is the exception [@{ids[2]}].\n")
    return study
