"""What `dr edit` and `dr import` say of consequences that their user may not expect."""

import json

import pytest

import dr
from tests.support import item


def test_an_edit_that_makes_twins_says_so(study):
    first, second = study.record(item(), item(subquestion="sq-002", relevance=0.5)).ids
    moved = dr.edit(study, first, {"subquestion_id": "sq-002"})
    assert moved.items[0].relevance == 0.5 and f"{first} is now one item with {second}" in moved.warnings[0]
    assert dr.edit(study, first, {"title": "Another"}).warnings == []


def test_an_edit_names_an_opponent_that_is_not_recorded(study):
    first, second = study.record(item(), item("other")).ids
    (warning,) = dr.edit(study, first, {"contradicts": [second, "nobody"]}).warnings
    assert "nobody" in warning and second not in warning


def test_only_a_study_has_items_to_name(study, tmp_path):
    (tmp_path / "list.ris").write_text("TY  - JOUR\nTI  - A title\nER  - \n")
    with pytest.raises(dr.InputError, match="Leave out --id"):
        dr.import_study(study, tmp_path / "list.ris", "sq-001", ids=["a"])


def test_a_single_file_plan_is_a_study_to_import_from(study, tmp_path):
    plan = {"question": "Q?", "subquestions": [{"id": "sq-001", "question": "A?", "sources": [item()]}]}
    (tmp_path / "old.json").write_text(json.dumps(plan))
    imported = dr.import_leads(study, tmp_path / "old.json", "sq-002")
    assert (imported.format, imported.added) == ("study", 1) and not (tmp_path / "old").exists()
