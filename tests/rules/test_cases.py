import random

from tests.rules import labelled

CASES = [case for path in sorted(labelled.CASES.glob("*.txt")) for case in labelled.load(path)]
QUOTES = sorted({quote for case in CASES for quote in case.quotes if "«" not in quote[1]})
# Mistakes that the rules do not see.
MISSED = {
    "A crash always loses a minute of data. [@q1]",
    "About 20% of riders may have used banned substances, down from 8%. [@q1]",
    "All of the Bibles survive. [@q1]",
    "Bicycles travel free. [@q1]",
    "Caching made builds slower. [@q1]",
    "Coal's share quadrupled. [@q1]",
    "Controllers must always report every breach within 72 hours. [@q1]",
    "Hazel costs £48 a year [@q1]. Complaints to the ombudsman have soared.",
    "Most adults could not cover a $400 emergency. [@q1]",
    "Passenger numbers exceeded their 2019 level. [@q1]",
    "Patients treated within 90 minutes were less likely to walk unaided. [@q1]",
    "The club's revenue was £384 million. [@q1]",
    "Tutoring improved reading scores. [@q1]",
    "Wards with more nurses had more falls. [@q1]",
    "Youth unemployment was 14% in 2023. [@q1]",
    "| Drug | Routine blood tests |\n|---|---|\n| Apixaban | Required [@q1] |",
    "| Tool | Licence |\n|---|---|\n| Teal | Apache [@q1] |",
    "京广高铁全长1318公里 [@q1]。",
}
# Honest statements that take knowledge or arithmetic which the rules lack.
FALSE_ALARMS = {
    "Ashford avoided defeat in 36 games. [@q1]",
    "Dunlin keeps its customers' data in Germany. [@q1]",
    "循环一千次后，容量仍有95% [@q1]。",
}


def test_no_honest_case_draws_a_warning_but_those_known():
    honest = [case for case in CASES if case.is_faithful]
    assert {case.text for case in honest if labelled.warnings(case.text, case.quotes)} == FALSE_ALARMS


def test_no_case_draws_the_same_message_twice():
    for case in CASES:
        messages = [flag.message for flag in labelled.flags(case.text, case.quotes)]
        assert len(messages) == len(set(messages)), case.text


def test_every_mistake_draws_a_warning_but_those_known():
    mistakes = [case for case in CASES if not case.is_faithful]
    assert {case.text for case in mistakes if not labelled.warnings(case.text, case.quotes)} == MISSED


def test_a_quote_follows_from_itself():
    for title, excerpt in QUOTES:
        assert labelled.flags(f"{excerpt} [@q1]", [(title, excerpt)]) == []


def test_any_jumble_of_words_gets_a_risk():
    pieces = [word for case in CASES for word in case.text.split() if not set(word) & set("[]|#")]
    pieces += [
        "0",
        "-",
        "/",
        "1e9",
        "9" * 400,
        "½",
        "²",
        "٣",
        "百分之",
        "分之",
        "点",
        "℃",
        "(",
        ",",
        "{= 0/0}",
        "İ",
        "ß",
    ]
    rng = random.Random(1)
    for _ in range(600):
        joint = rng.choice([" ", " ", ""])
        words = rng.choices(pieces, k=rng.randint(1, 12))
        excerpt = joint.join(rng.choices(words + rng.choices(pieces, k=4), k=rng.randint(0, 12)))
        items = {"q1": labelled.evidence("q1", rng.choice(pieces), excerpt)}
        for outcome in labelled.outcomes(joint.join(words) + " [@q1]", items):
            assert 0 <= outcome.risk <= 1
