"""Time rechecks against their baselines, in turns: python tests/benchmarks/rechecks.py FOLDER [SOURCES [ROWS]]

FOLDER is for the generated files, and must not exist. Times are CPU seconds of whole processes, git included.
"""

import csv
import gzip
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

DR = [sys.executable, "-m", "dr"]
BARE_PASS = "import csv, sys\nfor row in csv.reader(open(sys.argv[1], encoding='utf-8', newline='')): pass"
COLUMNS = (
    "Record ID,Title,Subject,Institution,Journal,Publisher,Country,Author,URLS,ArticleType,RetractionDate,RetractionDOI,"
    "RetractionPubMedID,OriginalPaperDate,OriginalPaperDOI,OriginalPaperPubMedID,RetractionNature,Reason,Paywalled,Notes"
).split(",")
TURNS = 3
RANDOM = random.Random(1)
WORDS = ["".join(RANDOM.choices("etaoinshrdlucmfwyp", k=RANDOM.randint(2, 9))) for _ in range(5000)]


def words(number):
    return " ".join(RANDOM.choices(WORDS, k=number)).capitalize()


def measured(command, folder):
    """CPU seconds and peak megabytes."""
    variables = os.environ | {"DR_CACHE_DIR": str(folder.parent / "cache")}
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=variables)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{command} failed in {folder}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def warc_record(url, body, content_type="text/plain"):
    block = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body
    header = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    return gzip.compress(header.encode() + block + b"\r\n\r\n", 1)


def write_sources(folder, sources):
    """Pages of 15 KB with one quote each. In the capture, one quote in twenty has changed."""
    with (folder / "entries.jsonl").open("w") as entries, (folder / "fresh.warc.gz").open("wb") as archive:
        for number in range(sources):
            sentences = [words(22) + "." for _ in range(100)]
            url, text = f"https://site{number % 97}.org/{number}", " ".join(sentences)
            entry = {"subquestion_id": f"sq-{number % 3 + 1:03}", "url": url, "doi": f"10.1000/{number * 100}"}
            print(json.dumps(entry | {"excerpt": sentences[50], "source_text": text}), file=entries)
            if number % 20 == 0:
                text = text.replace(sentences[50], sentences[50].replace(" ", " not ", 1))
            archive.write(warc_record(url, text.encode()))
    shutil.copy(folder / "fresh.warc.gz", folder / "padded.warc.gz")
    with (folder / "padded.warc.gz").open("ab") as archive:
        for number in range(300):
            archive.write(warc_record(f"https://site.org/{number}.png", RANDOM.randbytes(1_000_000), "image/png"))


def write_list(path, rows):
    """Rows of about 700 bytes, as in the published list. Five of them are about the study's sources."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for number in range(rows):
            doi = f"10.1000/{number}" if number < 500 else f"10.2000/Paper.{number}"
            about = [
                words(14),
                words(8),
                words(15) + ", " + words(5),
                words(4),
                "Press",
                "Country",
                words(8),
                words(15),
            ]
            notice = ["Research Article;", "7/12/2023 0:00", f"10.3000/{number}", 0, "8/18/2022 0:00", doi, number]
            writer.writerow([number, *about, *notice, "Retraction", words(20), "No", ""])


def one_turn(folder):
    study = folder / "study"
    for stale in (study, folder / "cache"):
        shutil.rmtree(stale, ignore_errors=True)
    study.mkdir()
    measured([*DR, "plan", "--question", "Q?", "--depth", "overview", "--out", "."], study)
    commands = {
        "record": [*DR, "iterate", "--record", "../entries.jsonl"],
        "recheck": [*DR, "recheck", "--record", "../fresh.warc.gz", "--by", "Benchmark"],
        "recheck, with 300 MB more in the WARC": [*DR, "recheck", "--record", "../padded.warc.gz", "--by", "Other"],
        "bare csv pass": [sys.executable, "-c", BARE_PASS, "../list.csv"],
        "retractions, five new": [*DR, "recheck", "--retractions", "../list.csv"],
        "retractions, none new": [*DR, "recheck", "--retractions", "../list.csv"],
    }
    return {name: measured(command, study) for name, command in commands.items()}


def main(folder, sources=1000, rows=100_000):
    folder = Path(folder).absolute()
    folder.mkdir()
    write_sources(folder, int(sources))
    write_list(folder / "list.csv", int(rows))
    turns = [one_turn(folder) for _ in range(TURNS)]
    seconds = {name: statistics.median(turn[name][0] for turn in turns) for name in turns[0]}
    for name, taken in seconds.items():
        baseline = "record" if name.startswith("rec") else "bare csv pass"
        print(
            f"{name:40} {taken:6.2f} s  {taken / seconds[baseline]:5.2f} x {baseline:14} {turns[-1][name][1]:4.0f} MB"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
