import os
import time

import pytest

import dr
from dr.store.layout import locate
from dr.workspace import memo
from tests.support import sourced


def results(study):
    return dr.status(study), dr.fetches(study), study.report()


def uncached(study, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("DR_CACHE_DIR", "")
        return results(study)


@pytest.fixture
def ids(study):
    return study.record(*(sourced(f"s{number}") for number in range(20))).ids


def edit_in_disguise(path, old, new):
    """The same size, inode and modification time."""
    before = path.stat()
    with path.open("r+b") as file:
        file.write(path.read_bytes().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("settled", [False, True])
def test_no_edit_gets_past_the_cache(study, ids, monkeypatch, settled):
    (saved,) = study.root.glob(f"sources/{dr.evidence(study).items[5].snapshot}.txt")
    steps = [
        lambda: edit_in_disguise(study.file(ids[0]), b"2.0", b"3.0"),
        lambda: edit_in_disguise(study.file(ids[1]), b"0.8", b"0.1"),
        lambda: edit_in_disguise(study.root / "plan.json", b'sources": 1', b'sources": 9'),
        lambda: study.file(ids[2]).unlink(),
        lambda: study.write("evidence/sq-002/new.md", "---\nurl: a.org\n---\nSaid.\n"),
        lambda: edit_in_disguise(study.root / "evidence/sq-002/new.md", b"a.org", b"b.org"),
    ]
    if settled:
        time.sleep(2.1)
        dr.evidence(study)
    for step in steps:
        before = results(study)
        assert memo.recall(locate(study)) is not None
        step()
        assert before != results(study) == uncached(study, monkeypatch)
    verified = dr.status(study).quotes.verified
    edit_in_disguise(saved, b"mostly", b"rarely")
    assert dr.status(study).quotes.verified < verified or dr.check(study).quotes.verified < verified
    assert dr.status(study).quotes == dr.check(study).quotes


def test_a_recording_leaves_the_next_overview_ready(study, ids, monkeypatch):
    study.record(sourced("b", "sq-002"), sourced("c", "sq-003"))
    assert memo.recall(locate(study)).overview[:2] == uncached(study, monkeypatch)[:2]


def test_a_damaged_deleted_or_unwritable_cache_changes_nothing(study, ids, own_home, monkeypatch):
    expected, files = results(study), list((own_home / "cache").iterdir())
    assert len(files) == 2 and study.git("status", "--porcelain", "--ignored") == ""
    for damage in (
        lambda data: data.replace(b"verified", b"mismatch").replace(b"sq-00", b"sq-01"),
        lambda data: data[:50],
    ):
        for file in files:
            file.write_bytes(damage(file.read_bytes()))
        assert results(study) == expected
    for file in files:
        file.unlink()
    dr.check(study)
    assert list((own_home / "cache").iterdir()) == []
    monkeypatch.setenv("DR_CACHE_DIR", str(study.root / "plan.json" / "cache"))
    assert results(study) == expected
