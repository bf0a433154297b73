"""A study may keep notes of its own under audits/ and rechecks/."""

import pytest

import dr

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("rechecks/prices.md", "# Prices\n\nResults: all fine.\n"),
        ("rechecks/prices-20260506.md", "---\ntitle: Prices\n---\n\n**Results:** all fine.\n"),
        ("audits/court.md", "Verdicts:\n- Guilty\n"),
        ("audits/court.md", POINTER),
    ],
)
def test_a_persons_notes_are_left_alone(study, path, text):
    study.write(path, text)
    assert dr.check(study, strict=True).ok


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("audits/ann-0123abcd.md", POINTER),
        ("rechecks/2026-05-06-ci-0123abcd.md", POINTER),
        ("audits/ann-0123abcd.md", "---\nby: Ann\nrecorded_at: 2026-05-06\nverd"),
        ("audits/by-hand.md", "by: Ann\nverdicts: []\n"),
        ("audits/by-hand.md", "---\nverdicts: []\n---\n"),
    ],
)
def test_a_damaged_file_of_verdicts_or_results_is_an_error(study, path, text):
    study.write(path, text)
    assert [(found.file, found.severity) for found in dr.check(study).problems] == [(path, "error")]
