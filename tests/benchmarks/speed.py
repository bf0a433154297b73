"""Time whole `dr` processes, in turn with a baseline: python tests/benchmarks/speed.py [ITEMS ...]

Each study has eight sub-questions, two of them below target, and a saved source for every ten quotes.
"""

import argparse
import itertools
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

DR = str(Path(sys.executable).with_name("dr"))
BASELINE = [sys.executable, str(Path(__file__).with_name("baseline.py"))]
LOAD_ALL = "import frontmatter, glob\nfor path in glob.glob('evidence/*/*.md'): frontmatter.load(path)"
RANDOM = random.Random(1)
WORDS = ["".join(RANDOM.choices("etaoinshrdlucmfwyp", k=RANDOM.randint(2, 9))) for _ in range(5000)]
FREQUENCIES = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SOURCE_NUMBERS = itertools.count()


def sentence():
    words = RANDOM.choices(WORDS, cum_weights=FREQUENCIES, k=RANDOM.randint(16, 30))
    words.insert(RANDOM.randint(3, 12), f"{RANDOM.randint(2, 99)}%")
    return " ".join(words).capitalize().replace(" to ", " to’s ") + "."


def entries(items, source_bytes):
    for _ in range(items // 10):
        number, sentences = next(SOURCE_NUMBERS), [sentence() for _ in range(max(source_bytes // 150, 10))]
        text = "\n\n".join(textwrap.fill(" ".join(sentences[at : at + 5]), 90) for at in range(0, len(sentences), 5))
        for index, quote in enumerate(RANDOM.sample(sentences, 10)):
            yield {
                "subquestion_id": f"sq-{(number + index) % 8 + 1:03}",
                "url": f"https://site{number % 97}.org/articles/{number}",
                "title": sentences[0][:60],
                "excerpt": quote,
                "relevance": RANDOM.randint(35, 99) / 100,
                "source_text": text,
            }


def run(command, folder):
    """Seconds and peak megabytes of one process."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed in {folder}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def record(folder, items, source_bytes=5000):
    file = folder.parent / "round.json"
    # One line at a time: a child's peak memory is counted from its parent's.
    with file.open("w") as lines:
        lines.writelines(json.dumps(entry) + "\n" for entry in entries(items, source_bytes))
    return run([DR, "iterate", "--record", str(file)], folder)


def build(folder, items, source_bytes):
    questions = [part for number in range(8) for part in ("-s", f"What about topic {number}?")]
    run([DR, "plan", "--question", "How fast is it?", "--out", str(folder), *questions], folder.parent)
    # Otherwise git would repack in the background while commands are being timed.
    run(["git", "config", "gc.auto", "0"], folder)
    for id in ("sq-007", "sq-008"):
        run([DR, "question", "edit", id, "--target", str(items * 10)], folder)
    batch = min(items, 25_000_000 // source_bytes)
    for _ in range(items // batch):
        record(folder, batch, source_bytes)
    run([DR, "export", "--format", "plan", "--out", "../single.json"], folder)
    time.sleep(2.5)
    run([DR, "status", "--json"], folder)


def compare(name, step, baseline, runs):
    pairs = [(baseline(), step()) for _ in range(runs)]
    base, own = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    ratio = statistics.median(own[0] / base[0] for base, own in pairs)
    memory = max(own[1] for _, own in pairs)
    print(f"| {name} | {own:.3f} | {base:.3f} | {ratio:.2f} | {memory:.0f} |", flush=True)


def measure(folder, items, runs):
    build(folder, items, 5000)

    def dr(*arguments):
        return lambda: run([DR, *arguments], folder)

    def after(first, then):
        return lambda: (first(), then())[1]

    def against_baseline(name, step, times=runs):
        compare(f"{items:,} | {name}", step, lambda: run([*BASELINE, "../single.json"], folder), times)

    status, few = dr("status", "--json"), min(runs, 3)
    against_baseline("iterate --print-fetches", dr("iterate", "--print-fetches"))
    against_baseline("status --json", status)
    against_baseline("compile", after(lambda: (folder / "report.md").unlink(missing_ok=True), dr("compile")))
    against_baseline("check", dr("check"), few)
    against_baseline("diff HEAD", dr("diff", "HEAD"), few)
    against_baseline("status, cache deleted", after(lambda: shutil.rmtree(os.environ["DR_CACHE_DIR"]), status), few)
    against_baseline("iterate --record, 20 items", lambda: record(folder, 20))
    against_baseline("status, just after a record", after(lambda: record(folder, 20), status), few)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=int, nargs="*", default=[100, 10_000, 100_000])
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()
    os.environ.update(
        {f"GIT_{role}_{key}": "benchmark" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    )
    print("| Items | Command | Seconds | Baseline | Ratio | Peak MB |\n|---|---|---|---|---|---|")
    for items in options.items:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["DR_CACHE_DIR"] = os.path.join(scratch, "cache")
            measure(Path(scratch, "study"), items, options.runs)
            if items == 10_000:
                folder = Path(scratch, "long-sources")
                build(folder, items, 50_000)
                name = "10,000 | check, 50 KB sources, against frontmatter.load"
                compare(
                    name,
                    lambda f=folder: run([DR, "check"], f),
                    lambda f=folder: run([sys.executable, "-c", LOAD_ALL], f),
                    3,
                )


if __name__ == "__main__":
    main()
