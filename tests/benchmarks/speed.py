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
    variables = os.environ | {"DR_CACHE_DIR": str(folder.parent / "cache")}
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=variables)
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
    folder.mkdir(parents=True)
    questions = [part for number in range(8) for part in ("-s", f"What about topic {number}?")]
    run([DR, "plan", "--question", "How fast is it?", "--out", str(folder), *questions], folder)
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


def dr(*arguments):
    return lambda folder: run([DR, *arguments], folder)


def after(first, then):
    return lambda folder: (first(folder), then(folder))[1]


STATUS = dr("status", "--json")
# Each step, and whether it is quick enough to be run many times.
STEPS = {
    "iterate --print-fetches": (dr("iterate", "--print-fetches"), True),
    "status --json": (STATUS, True),
    "compile": (after(lambda folder: (folder / "report.md").unlink(missing_ok=True), dr("compile")), True),
    "check": (dr("check"), False),
    "diff HEAD": (dr("diff", "HEAD"), False),
    "status, cache deleted": (after(lambda folder: shutil.rmtree(folder.parent / "cache"), STATUS), False),
    "iterate --record, 20 items": (lambda folder: record(folder, 20), True),
    "status, just after a record": (after(lambda folder: record(folder, 20), STATUS), False),
}


def compare(name, step, baseline, folders, runs):
    """A machine's speed drifts, so sizes and baseline take turns, and each ratio is the median of its turns."""
    turns = [[(run(baseline, folder)[0], *step(folder)) for folder in folders] for _ in range(runs)]
    cells = [
        f"{statistics.median(own for _, own, _ in size):.2f} s ({statistics.median(own / base for base, own, _ in size):.2f})"
        for size in zip(*turns, strict=True)
    ]
    growth = statistics.median(turn[-1][1] / turn[-2][1] for turn in turns) if len(folders) > 1 else 1
    print(f"| {name} | {' | '.join(cells)} | {growth:.1f} | {max(turn[-1][2] for turn in turns):.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=int, nargs="*", default=[100, 10_000, 100_000])
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()
    os.environ.update(
        {f"GIT_{role}_{key}": "benchmark" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    )
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(items), "study") for items in options.items]
        for folder, items in zip(folders, options.items, strict=True):
            build(folder, items, 5000)
        print(f"| Command | {' | '.join(f'{items:,} items' for items in options.items)} | Growth | Peak MB |")
        for name, (step, is_quick) in STEPS.items():
            compare(name, step, [*BASELINE, "../single.json"], folders, options.runs if is_quick else 3)
        if 10_000 in options.items:
            folder = Path(scratch, "long-sources", "study")
            build(folder, 10_000, 50_000)
            compare(
                "check, 50 KB sources, against frontmatter.load",
                dr("check"),
                [sys.executable, "-c", LOAD_ALL],
                [folder],
                5,
            )


if __name__ == "__main__":
    main()
