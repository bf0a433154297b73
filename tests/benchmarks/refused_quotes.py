"""What refused quotes cost beside good ones: python tests/benchmarks/refused_quotes.py [FOLDER]

Each figure is the processor time of a whole `dr iterate --record` of thirty quotes from one source: the least of three
runs. The sources are a megabyte of random Chinese, and the text files in FOLDER joined into one.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

DR = [sys.executable, "-m", "dr"]
RANDOM = random.Random(1)


def chinese():
    characters = [chr(0x4E64 + number) for number in range(2400)]
    sentences = ["".join(RANDOM.choices(characters, k=29)) + "。" for _ in range(11_000)]
    good = RANDOM.sample(sentences, 30)
    changed = [quote[:8] + "某" + quote[9:] for quote in good]
    return "".join(sentences), good, changed, [quote[::-1] for quote in good]


def prose(folder):
    text = "\n\n".join(path.read_text(encoding="utf-8") for path in sorted(Path(folder).iterdir()))
    sentences = re.findall(r"(?<=\. )[A-Z][a-z]+(?:,?\s[a-z]+){12,40}\.(?=\s)", text)
    good = [sentence.split() for sentence in RANDOM.sample(sentences, 30)]
    changed = [[*words[:6], "purple", *words[7:]] for words in good]
    invented = [RANDOM.sample(words, len(words)) for words in good]
    return text, *([" ".join(words) for words in quotes] for quotes in (good, changed, invented))


def seconds(text, quotes, refused):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "source.txt").write_text(text, encoding="utf-8")
        entry = {"subquestion_id": "1", "url": "https://a.org/a", "source_file": "source.txt"}
        (folder / "round.json").write_text(json.dumps([entry | {"excerpt": quote} for quote in quotes]))
        options = {"cwd": folder, "env": os.environ | {"DR_CACHE_DIR": ""}, "capture_output": True}
        subprocess.run(
            [*DR, "plan", "-q", "Why?", "-s", "How?", "--out", "study", "--no-commit"], check=True, **options
        )
        before = os.times()
        done = subprocess.run([*DR, "iterate", "--plan", "study", "--record", "round.json", "--no-commit"], **options)
        after = os.times()
        assert len(json.loads(done.stdout)["refused"]) == refused, done.stdout
        return after.children_user + after.children_system - before.children_user - before.children_system


def main():
    sources = {"Chinese": chinese()} | {folder: prose(folder) for folder in sys.argv[1:]}
    print("| Source | Good | One word changed | Invented |\n|---|---|---|---|")
    for name, (text, *kinds) in sources.items():
        turns = [[seconds(text, *kind) for kind in zip(kinds, (0, 30, 30), strict=True)] for _ in range(3)]
        good, *refused = (min(times) for times in zip(*turns, strict=True))
        cells = " | ".join(f"{time:.2f} s ({time / good:.1f} times)" for time in refused)
        print(f"| {name}, {len(text.encode()) / 1e6:.1f} MB | {good:.2f} s | {cells} |", flush=True)


if __name__ == "__main__":
    main()
