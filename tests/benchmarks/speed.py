"""Time whole `dr` processes, in turn with a baseline: python tests/benchmarks/speed.py [ITEMS ...]

Each study has eight sub-questions, two of them below target, and a saved source for every ten quotes.
With --against, an older checkout builds the studies, and takes its turns beside this one on a copy of each.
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
from typing import NamedTuple

HERE = Path(__file__).resolve().parents[2]
DR = str(Path(sys.executable).with_name("dr"))
BASELINE = [sys.executable, str(HERE / "tests/benchmarks/baseline.py"), "../single.json"]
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


def long_quotes(items):
    """Sixty words each, from as many addresses, with no saved source."""
    for number in range(items):
        words = " ".join(sentence() for _ in range(4)).split()[:60]
        yield {
            "subquestion_id": f"sq-{number % 8 + 1:03}",
            "url": f"https://site{number % 97}.org/articles/{next(SOURCE_NUMBERS)}",
            "title": " ".join(words[:8]),
            "excerpt": " ".join(words).removesuffix(".") + ".",
            "relevance": RANDOM.randint(35, 99) / 100,
        }


class Study(NamedTuple):
    folder: Path
    # Whose code runs in it.
    checkout: Path


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(command, study):
    variables = os.environ | {"DR_CACHE_DIR": str(study.folder.parent / "cache"), "PYTHONPATH": str(study.checkout)}
    quiet = subprocess.DEVNULL
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=study.folder, stdout=quiet, stderr=quiet, env=variables)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed in {study.folder}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def record(study, recorded):
    file = study.folder.parent / "round.json"
    # One line at a time: a child's peak memory is counted from its parent's.
    with file.open("w") as lines:
        lines.writelines(json.dumps(entry) + "\n" for entry in recorded)
    return run([DR, "iterate", "--record", str(file)], study)


def build(folder, checkouts, items, source_bytes):
    """One study for each checkout, all with the same files. With no `source_bytes`, its quotes are long."""
    study = Study(folder / "0" / "study", checkouts[-1])
    study.folder.mkdir(parents=True)
    questions = [part for number in range(8) for part in ("-s", f"What about topic {number}?")]
    run([DR, "plan", "--question", "How fast is it?", "--out", str(study.folder), *questions], study)
    # Otherwise git would repack in the background while commands are being timed.
    run(["git", "config", "gc.auto", "0"], study)
    for id in ("sq-007", "sq-008"):
        run([DR, "question", "edit", id, "--target", str(items * 10)], study)
    batch = min(items, 25_000_000 // max(source_bytes, 1))
    for _ in range(items // batch):
        record(study, entries(batch, source_bytes) if source_bytes else long_quotes(batch))
    run([DR, "export", "--format", "plan", "--out", "../single.json"], study)
    studies = [Study(folder / str(number) / "study", checkout) for number, checkout in enumerate(checkouts)]
    for copy in studies[1:]:
        shutil.copytree(study.folder.parent, copy.folder.parent)
    time.sleep(2.5)
    for each in studies:
        run(["git", "update-index", "--refresh"], each)
        STATUS(each)
    return studies


def dr(*arguments):
    return lambda study: run([DR, *arguments], study)


def after(first, then):
    def step(study):
        first(study)
        return then(study)

    return step


def record_twenty(study):
    return record(study, entries(20, 5000))


STATUS = dr("status", "--json")
FETCHES = dr("iterate", "--print-fetches")
COLD_STATUS = after(lambda study: shutil.rmtree(study.folder.parent / "cache"), STATUS)
# Each step, and whether it is quick enough to be run many times.
STEPS = {
    "iterate --print-fetches": (FETCHES, True),
    "status --json": (STATUS, True),
    "compile": (after(lambda study: (study.folder / "report.md").unlink(missing_ok=True), dr("compile")), True),
    "check": (dr("check"), False),
    "diff HEAD": (dr("diff", "HEAD"), False),
    "status, cache deleted": (COLD_STATUS, False),
    "iterate --record, 20 items": (record_twenty, True),
    "status, just after a record": (after(record_twenty, STATUS), False),
    "iterate --print-fetches, just after a record": (after(record_twenty, FETCHES), False),
}


class Turn(NamedTuple):
    """The seconds of the baseline, of this checkout and of the other, if there is one."""

    baseline: float
    own: float
    other: float | None
    megabytes: float


def take_turn(step, baseline, studies, clock):
    base = run(baseline, studies[0])
    own, *others = (step(study) for study in studies)
    other = getattr(others[0], clock) if others else None
    return Turn(getattr(base, clock), getattr(own, clock), other, own.megabytes)


def cell(turns):
    seconds = statistics.median(turn.own for turn in turns)
    ratios = f"{statistics.median(turn.own / turn.baseline for turn in turns):.2f}"
    if turns[0].other is not None:
        ratios += f"; {statistics.median(turn.own / turn.other for turn in turns):.2f} of the other"
    return f"{seconds:.2f} s ({ratios})"


def compare(name, step, baseline, sizes, runs, clock):
    """A machine's speed drifts, so sizes, checkouts and baseline take turns. Each ratio is the median of its turns."""
    # Untimed, so that the step's bytecode is compiled.
    take_turn(step, baseline, sizes[0], clock)
    rounds = [[take_turn(step, baseline, studies, clock) for studies in sizes] for _ in range(runs)]
    cells = " | ".join(map(cell, zip(*rounds, strict=True)))
    growth = statistics.median(turns[-1].own / turns[-2].own for turns in rounds) if len(sizes) > 1 else 1
    print(f"| {name} | {cells} | {growth:.1f} | {max(turns[-1].megabytes for turns in rounds):.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=int, nargs="*", default=[100, 10_000, 100_000])
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="an older checkout to run in turns")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, which a busy machine disturbs less")
    options = parser.parse_args()
    checkouts = [HERE]
    if options.against:
        if not (options.against / "dr").is_dir():
            parser.error(f"{options.against} is not a checkout of dr")
        checkouts.append(options.against.resolve())
    clock = "cpu_seconds" if options.cpu else "seconds"
    os.environ.update(
        {f"GIT_{role}_{key}": "benchmark" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    )
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        sizes = [build(Path(scratch, str(items)), checkouts, items, 5000) for items in options.items]
        print(f"| Command | {' | '.join(f'{items:,} items' for items in options.items)} | Growth | Peak MB |")
        for name, (step, is_quick) in STEPS.items():
            compare(name, step, BASELINE, sizes, options.runs if is_quick else 5, clock)
        if 10_000 in options.items:
            studies = build(Path(scratch, "long-quotes"), checkouts, 10_000, 0)
            compare("check, 60 words and no saved source", dr("check"), BASELINE, [studies], 5, clock)
            compare("status, cache deleted, 60 words and no saved source", COLD_STATUS, BASELINE, [studies], 5, clock)
            studies = build(Path(scratch, "long-sources"), checkouts, 10_000, 50_000)
            load_all = [sys.executable, "-c", LOAD_ALL]
            compare("check, 50 KB sources, against frontmatter.load", dr("check"), load_all, [studies], 5, clock)


if __name__ == "__main__":
    main()
