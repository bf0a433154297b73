"""The Retraction Watch CSV, in its own shape. The papers are made up."""

import pytest

import dr
from tests.support import files_in, item

HEADER = "Record ID,Title,RetractionDate,RetractionDOI,OriginalPaperDOI,OriginalPaperPubMedID,RetractionNature,Reason,"
RETRACTED = (
    '1,"One, two\nthree",7/12/2023 0:00,10.1000/notice,10.1000/ABC,0,Retraction,+Paper Mill;+Unreliable Results;,'
)
REINSTATED = "2,One,1/5/2024 0:00,10.1000/back,10.1000/abc,0,Reinstatement,,"
AGAIN = "3,One,2/5/2025 0:00,10.1000/again,10.1000/abc,0,Retraction,,"
PAPER = item(url="https://doi.org/10.1000/abc")


def listing(*rows):
    return "\r\n".join([HEADER, *rows, ""]).encode()


def test_a_retraction_rejects_the_source_until_it_is_accepted(study, tmp_path):
    id, _, _ = study.record(PAPER, PAPER | {"subquestion_id": "sq-002"}, item("sound", "sq-003")).ids
    (tmp_path / "list.csv").write_bytes(listing(RETRACTED))
    command = ["recheck", "--retractions", tmp_path / "list.csv"]
    before = files_in(study.root)
    assert len(study.json(*command, "--no-write", status=1)["retracted"]) == 2 and files_in(study.root) == before

    notices = study.json(*command, status=1)["notices"]
    expected = {"id": id, "nature": "Retraction", "date": "2023-07-12", "notice_doi": "10.1000/notice"}
    assert expected.items() <= notices[0].items() and len(notices) == 2
    assert study.have() == [0, 0, 1] and study.git("status", "--porcelain") == ""
    assert "Retraction of 2023-07-12 (doi:10.1000/notice): Paper Mill; Unreliable Results" in study.file(id).read_text()
    assert study.json(*command)["commit"] is None

    dr.accept(study, id, source=True)
    assert study.json(*command)["retracted"] == [] and study.have() == [1, 1, 1]
    assert "source-notice" in [note.code for note in dr.check(study).notes]


def test_a_source_recorded_after_a_run_is_caught_by_the_next(study):
    assert dr.recheck_retractions(study, listing(RETRACTED)).file is None
    id = study.add(PAPER)
    assert dr.recheck_retractions(study, listing(RETRACTED)).retracted == [id]


def test_a_reinstatement_cancels_a_retraction_and_a_later_one_holds(study):
    id, lead = study.record(PAPER, PAPER | {"subquestion_id": "sq-002", "status": "lead"}).ids
    original = files_in(study.root / "evidence")
    dr.recheck_retractions(study, listing(RETRACTED))
    assert dr.recheck_retractions(study, listing(REINSTATED, RETRACTED)).reinstated == [id, lead]
    assert files_in(study.root / "evidence") == original
    assert dr.recheck_retractions(study, listing(RETRACTED)).retracted == []
    assert dr.recheck_retractions(study, listing(AGAIN, REINSTATED, RETRACTED)).retracted == [id, lead]


def test_a_reinstatement_leaves_the_researchers_own_rejection(study):
    dr.reject(study, study.add(PAPER), "Too small a sample.", source=True)
    dr.recheck_retractions(study, listing(RETRACTED))
    dr.recheck_retractions(study, listing(RETRACTED, REINSTATED))
    assert study.have()[0] == 0 and "Too small a sample." in study.report()


@pytest.mark.parametrize(
    "rows",
    [
        [REINSTATED, RETRACTED],
        [RETRACTED.replace("Retraction", "Correction")],
        [RETRACTED.replace("Retraction", "Expression of concern")],
    ],
)
def test_other_notices_are_kept_and_reject_nothing(study, rows):
    study.add(PAPER)
    result = dr.recheck_retractions(study, listing(*rows))
    assert (len(result.notices), result.retracted, study.have()[0]) == (len(rows), [], 1) and result.file


@pytest.mark.parametrize(
    ("fields", "doi", "pubmed_id", "matches"),
    [
        ({"url": "https://journal.org/article/7", "doi": "10.1000/abc"}, " 10.1000/ABC ", "", True),
        ({"url": "doi:10.1000/a<b>"}, "10.1000/a%3Cb%3E", "", True),
        ({"url": "https://pubmed.ncbi.nlm.nih.gov/123/"}, "unavailable", "123.0", True),
        ({"url": "PMID:123", "doi": "10.1000/abc"}, "10.1000/abc", "123", True),
        ({"url": "arXiv:2401.00001v2"}, "10.48550/arXiv.2401.00001", "", True),
        ({"url": "doi:10.1000/notice"}, "10.1000/abc", "", False),
        ({"url": "doi:10.1000/abcd"}, "10.1000/abc", "", False),
        ({"url": "PMID:0"}, "Unavailable", "0", False),
    ],
)
def test_a_paper_is_known_by_its_own_identifiers(study, fields, doi, pubmed_id, matches):
    id = study.add(item(**fields))
    result = dr.recheck_retractions(study, listing(f"1,T,7/12/2023 0:00,10.1000/notice,{doi},{pubmed_id},Retraction,,"))
    assert [notice.id for notice in result.notices] == ([id] if matches else [])


@pytest.mark.parametrize(
    "data",
    [
        listing(RETRACTED).replace(b"three", b"thr\xe9e"),
        listing(RETRACTED).decode().encode("utf-16"),
        b"\xef\xbb\xbf" + listing(RETRACTED).replace(b",\r\n", b"\r\n"),
        b"Downloaded in June\n\n" + listing(RETRACTED).replace(b",", b"\t"),
        listing(RETRACTED.replace("7/12/2023 0:00", "2023-07-12")).replace(b"\r\n", b"\r"),
    ],
    ids=["invalid UTF-8", "UTF-16", "mark", "tabs and a title", "ISO dates"],
)
def test_the_list_is_read_however_it_was_saved(study, data):
    study.add(PAPER)
    result = dr.recheck_retractions(study, data, write=False)
    assert [notice.date for notice in result.notices] == ["2023-07-12"] and result.warnings == []


def test_a_wrong_or_cut_file_is_never_a_clean_result(study):
    study.add(PAPER)
    with pytest.raises(dr.InputError, match="not the Retraction Watch CSV"):
        dr.recheck_retractions(study, b"<html>Sign in</html>")
    (warning,) = dr.recheck_retractions(study, listing(REINSTATED, RETRACTED)[:-90]).warnings
    assert "1 row did not fit" in warning


def test_the_id_of_its_only_item_restores_a_retracted_source(study):
    id = study.add(PAPER)
    dr.recheck_retractions(study, listing(RETRACTED))
    assert dr.accept(study, id).scope == "source" and study.have()[0] == 1


def test_the_id_of_one_item_among_several_does_not(study):
    id, _ = study.record(PAPER, PAPER | {"excerpt": "Other words."}).ids
    dr.recheck_retractions(study, listing(RETRACTED))
    with pytest.raises(dr.InputError, match="--source"):
        dr.accept(study, id)


@pytest.mark.parametrize(
    ("nature", "rejects"), [("RETRACTION.", True), ("Ｒｅｔｒａｃｔｉｏｎ", True), ("Removal", False)]
)
def test_a_nature_is_read_in_any_spelling_or_pointed_out(study, nature, rejects):
    study.add(PAPER)
    screened = dr.recheck_retractions(study, listing(AGAIN.replace("Retraction", nature)), write=False)
    assert bool(screened.retracted) is rejects and ("unknown nature" in str(screened.warnings)) is not rejects


def test_an_item_keeps_its_own_rejection_through_a_retraction_and_a_reinstatement(study):
    kept, misread = study.record(PAPER, PAPER | {"excerpt": "Other words."}).ids
    dr.reject(study, misread, "Misread.")
    dr.recheck_retractions(study, listing(RETRACTED))
    dr.recheck_retractions(study, listing(RETRACTED, REINSTATED))
    assert [entry.id for entry in dr.evidence(study).items] == [kept] and "Misread." in study.report()
