"""How large the HTML report is, and how quickly Chromium answers in it. Usage: web_page.py FOLDER [ITEMS]...

The studies are made in FOLDER, and kept for the next run. Browser times are CPU time of the page's main thread.
"""

import random
import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import dr

WORDS = "the of and in heat pump winter cost frost coil house meter grid tariff noise fan rose fell steady".split()
SETTLED = "() => new Promise(done => setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(done)), 300))"


def make_study(folder, size):
    rng = random.Random(size)
    dr.plan("Do heat pumps work in cold climates?", out=folder, commit=False)
    items = []
    for number in range(size):
        sentences = [" ".join(rng.choices(WORDS, k=22)).capitalize() + "." for _ in range(5)]
        items.append(
            {
                "subquestion_id": str(number % 7 + 1),
                "url": f"https://site{number // 2}.org/page",
                "title": f"Field study {number // 2}",
                "excerpt": sentences[2],
                "source_text": " ".join(sentences),
                "relevance": 0.8,
            }
        )
    dr.record(folder, items, commit=False)


def measure(browser, path):
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    search = page.locator("#filters input")
    steps = {
        "load": lambda: page.goto(path.as_uri()),
        "citation": lambda: page.evaluate("document.querySelector('.cite').click()"),
        "close": lambda: page.keyboard.press("Escape"),
        "first search": lambda: search.fill("site123.org"),
        "next search": lambda: search.fill("frost"),
        "clear": lambda: search.fill(""),
    }
    before = 0
    for name, step in steps.items():
        step()
        page.evaluate(SETTLED)
        metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
        print(f"  {name}: {(metrics['TaskDuration'] - before) * 1000:.0f} ms")
        before = metrics["TaskDuration"]
    page.close()


def main(folder, *sizes):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in map(int, sizes or (600, 10_000)):
            study = Path(folder, f"items-{size}").absolute()
            if not study.exists():
                make_study(study, size)
            start = time.process_time()
            path = Path(dr.compile_report(study, format="html").path).resolve()
            print(f"{size} items: {path.stat().st_size / 1e6:.1f} MB, compiled in {time.process_time() - start:.2f} s")
            measure(browser, path)


if __name__ == "__main__":
    main(*sys.argv[1:])
