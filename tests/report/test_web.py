"""The page, in a real browser."""

import random
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import dr
from tests.support import EXAMPLE, PROJECT, QUOTE, SOURCE, awkward_text, item, need, sourced, squeezed

AXE = PROJECT / ".tools/node_modules/axe-core/axe.min.js"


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

    def open_page(study, **options):
        dr.compile_report(study, out=tmp_path / "report.html")
        contexts.append(browser.new_context(offline=True, **options))
        page, url = contexts[-1].new_page(), (tmp_path / "report.html").as_uri()
        page.on("console", lambda message: complaints.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", lambda request: None if request.url == url else complaints.append(request.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.mark.parametrize("how", ["mouse", "touch", "keyboard"])
def test_a_citation_opens_its_quote_in_its_source(study, visit, how):
    far = "Filler comes next. " * 100 + "The far end of the source."
    study.add(sourced(source_text=f"{SOURCE} {far}", relevance=None, scores={"authority": 0.9, "bias": 0.25}))
    page = visit(study, has_touch=how == "touch")
    citation, dialog = page.locator("#summary .cite").first, page.get_by_role("dialog")
    {"mouse": citation.click, "touch": citation.tap, "keyboard": lambda: citation.press("Enter")}[how]()
    expect(dialog.locator("mark")).to_have_text(QUOTE)
    for shown in ("We followed 120 homes", "quote verified", "0.87 (strong)", "Authority0.90", "0.25", "2026-05-06"):
        expect(dialog).to_contain_text(shown)
    link = "https://trial.org/page#:~:text=Average%20efficiency%20stayed%20above%202.0%20down%20to%20%2D15%20%C2%B0C"
    expect(dialog.get_by_role("link", name="live page")).to_have_attribute("href", link)
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(citation).to_be_focused()
    assert "The far end" not in page.content()


def test_search_and_filters(visit):
    page = visit(EXAMPLE)
    cards = page.locator("main .card:visible")
    expect(cards).to_have_count(22)
    for name, value, count in [
        ("stance", "refutes", 2),
        ("quote", "verified", 5),
        ("topic", "sq-003", 5),
        ("strength", "weak", 0),
    ]:
        page.select_option(f"[name={name}]", value)
        expect(cards).to_have_count(count)
        expect(page.locator("output")).to_have_text(f"Showing {count} of 22 items")
        page.get_by_role("button", name="Clear").click()
        expect(cards).to_have_count(22)
    page.get_by_role("searchbox").fill("GREENLET leaks")
    expect(cards).to_have_count(1)
    page.locator("#summary .cite").first.click()
    expect(page.locator("dialog mark")).to_be_visible()
    page.get_by_role("button", name="Close").click()
    page.locator("nav a[href='#q-sq-001']").click()
    expect(page.locator("#q-sq-001")).to_be_in_viewport()


def test_it_reads_without_javascript(visit):
    page = visit(EXAMPLE, java_script_enabled=False)
    expect(page.locator("#filters")).to_be_hidden()
    page.locator("#summary .cite").first.click()
    page.locator(".card:target summary").click()
    expect(page.locator(".card:target mark")).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_accessibility_and_fit(visit, scheme, width):
    need(AXE.exists(), "axe-core")
    page = visit(EXAMPLE, color_scheme=scheme, viewport={"width": width, "height": 800})
    page.evaluate(AXE.read_text())
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for _ in ("closed", "open"):
        assert page.evaluate("axe.run().then(result => result.violations.map(found => [found.id, found.impact]))") == []
        page.evaluate("document.querySelector('#summary .cite').click()")


def test_pictures_and_conflicts(visit):
    page = visit(EXAMPLE)
    expect(page.get_by_role("img")).to_have_attribute("aria-label", "Round 1: 38%; Round 2: 67%; Round 3: 86%")
    rows = page.locator(".grid tbody tr")
    assert sorted(rows.first.locator(".cite").all_inner_texts()) == ["▲", "▲", "▼", "▼"]
    expect(rows.last).to_contain_text("0 of 3 □□□")
    left, right = (side.bounding_box() for side in page.locator(".sides > div").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]


def test_text_cannot_become_markup(study, visit):
    rng, attack = random.Random(6), '"><img src=x onerror=alert(1)></title></script><script>alert(1)</script>'
    dr.edit_subquestion(study, "sq-001", question=attack)
    study.set_plan(question=attack)
    texts = [f"{awkward_text(rng)} word {attack}" for _ in range(20)]
    entries = [
        item(f"s{n}", url=f'https://s{n}.org/"><b>', title=text, excerpt=text, note=text, source_text=text)
        for n, text in enumerate(texts)
    ]
    id = study.record(*entries).ids[0]
    study.write("evidence/sq-002/x.md", "---\nurl: javascript:alert(1)\n---\nSaid.\n")
    study.write(
        "findings/sq-001.md",
        f"{attack} [a](javascript:alert(1)) [b](data:text/html,x) [c](//a.org) ![d](https://a.org/x.png) [@{id}]",
    )
    page = visit(study)
    assert (
        page.title() == attack and page.locator("script").count() == 1 and page.locator("img, [onerror]").count() == 0
    )
    assert set(page.eval_on_selector_all("a", "links => links.map(link => link.protocol + link.host.slice(0, 1))")) == {
        "https:s",
        "https:a",
        "file:",
    }
    assert sorted(map(squeezed, page.locator("#q-sq-001 .card blockquote").all_inner_texts())) == sorted(
        map(squeezed, texts)
    )


def test_two_thousand_items_in_chinese(tmp_path, visit):
    dr.plan("热泵在寒冷地区是否有效？", out="s", commit=False)
    dr.record(
        "s", [item(f"s{n}", str(n % 7 + 1), excerpt=f"第{n}号地点的效率保持稳定。") for n in range(2000)], commit=False
    )
    page = visit("s")
    assert page.get_attribute("html", "lang") == "zh-Hans" and page.locator(".grid thead th").count() == 32
    page.get_by_role("searchbox").fill("第1234号")
    expect(page.locator("output")).to_have_text("显示 1/2000 条证据")
