"""How far a judge that follows dr's instructions agrees with people, on 100 claims of WiCE's development split.

python tests/benchmarks/judge.py prepare dev.jsonl FOLDER    makes a study of the claims, with no labels in it
dr audit --plan FOLDER --judge COMMAND --by NAME             or --print-statements and --record
python tests/benchmarks/judge.py score dev.jsonl FOLDER

A claim's evidence is the sentences of its page that share most words with it, so the labels have no part in choosing it.
"""

import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

import dr

CLAIMS = 100
SENTENCES = 14
AS_LABEL = {"supported": "supported", "partial": "partially_supported"}


def sample(file):
    rows = [json.loads(line) for line in Path(file).read_text(encoding="utf-8").split("\n") if line]
    return random.Random(1).sample(rows, CLAIMS)


def stems(text):
    return {word[:5] for word in re.findall(r"\w+", text.lower())}


def evidence(row):
    page = [sentence[:600] for sentence in row["evidence"]]
    spread = Counter(stem for sentence in page for stem in stems(sentence))
    wanted = stems(f"{row['claim']} {row['meta']['claim_title']}")
    ranked = sorted(range(len(page)), key=lambda at: -sum(spread[stem] ** -0.5 for stem in wanted & stems(page[at])))
    return " […] ".join(page[at] for at in sorted({0, *ranked[:SENTENCES]}))


def prepare(rows, folder):
    dr.plan("Do the cited pages support these claims?", depth="overview", out=folder)
    entries = [
        {"id": f"c{number}", "subquestion_id": "sq-001", "url": f"urn:wice:{number}", "excerpt": evidence(row)}
        for number, row in enumerate(rows)
    ]
    dr.record(folder, entries)
    # In a table a claim is one statement, whatever full stops it has, and its row says whom it is about.
    lines = ["| Article | Claim |", "|---|---|"]
    for number, row in enumerate(rows):
        title, claim = (re.sub(r"[\[\]|*_{}]", " ", text) for text in (row["meta"]["claim_title"], row["claim"]))
        lines.append(f"| {title} | {claim} [@c{number}] |")
    dr.write_findings(folder, "sq-001", "\n".join(lines))


def score(rows, folder):
    worst = {}
    for statement in dr.audit_statements(folder, include_all=True).statements:
        if statement.verdict and statement.evidence:
            number = int(statement.evidence[0].id[1:])
            worst[number] = max(statement.verdict, worst.get(number, statement.verdict), key=list(dr.Verdict).index)
    pairs = Counter((rows[number]["label"], AS_LABEL.get(given, "not_supported")) for number, given in worst.items())
    exact = sum(times for (label, given), times in pairs.items() if label == given)
    binary = sum(times for (label, given), times in pairs.items() if (label == "supported") == (given == "supported"))
    print(f"{len(worst)} judged. The same of three labels: {exact}. The same on supported or not: {binary}.")
    for (label, given), times in sorted(pairs.items()):
        print(f"people: {label}, judge: {given}: {times}")


if __name__ == "__main__":
    step, file, folder = sys.argv[1:]
    {"prepare": prepare, "score": score}[step](sample(file), folder)
