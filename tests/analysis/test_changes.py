import json

import pytest

import dr
from dr.report import review
from tests.support import QUOTE, Study, files_in, git, github_html, item, run, sourced


def test_conclusions_come_first_and_quotes_are_marked_in_their_source(study):
    study.add(item("old", stance="supports"))
    study.git("checkout", "-b", "work")
    study.git("checkout", "main")
    study.add(item("later", "sq-003"))
    study.git("checkout", "work")
    ids = study.record(sourced(stance="refutes"), item("cost", "sq-002")).ids
    before = files_in(study.root)
    result = study.json("diff", "main", "--format", "json")
    assert ([entry["id"] for entry in result["added"]], result["removed"], result["changed"]) == (ids, [], [])
    assert result["coverage"] == {"before": 0.3333, "after": 0.6667}
    text = study.run("diff", "main").stdout
    assert text.index("Newly covered: sq-002") < text.index("Newly contested: sq-001") < text.index(ids[0])
    assert f"two winters. ⟦{QUOTE}⟧ Owners were" in text
    assert files_in(study.root) == before
    assert study.run("diff", "main...work").stdout == study.run("diff", "main", "work").stdout == text


def test_a_rejection_reopens_and_names_the_prose(study):
    id = study.add(sourced())
    dr.write_findings(study, "sq-001", f"It works [@{id}].")
    dr.reject(study, id, "Retracted")
    result = dr.diff(study, "HEAD~1")
    assert [(shift.id, shift.change) for shift in result.subquestions] == [("sq-001", "reopened")]
    assert [(entry.change, entry.reason) for entry in result.changed] == [("rejected", "Retracted")]
    assert [problem.file for problem in result.unsupported_prose] == ["findings/sq-001.md"]


@pytest.mark.parametrize(
    ("in_plan", "old", "new", "code"),
    [
        (True, '"target_sources": 2', '"target_sources": 1', "target-lowered"),
        (True, '"format": 1', '"policy": {"min_relevance": 0.1}, "format": 1', "policy-lowered"),
        (True, "cost to run", "cost", "subquestion-reworded"),
        (True, '"sq-003"', '"sq-004"', "subquestion-removed"),
        (False, "relevance: 0.3", "relevance: 0.9", "relevance-raised"),
        (False, "relevance: 0.3\n", "", "relevance-raised"),
        (False, "snapshot:", "was:", "snapshot-dropped"),
        (False, "round: 1", "round: 1\nparaphrase: true", "made-paraphrase"),
        (False, "trial.org", "other.org", "source-changed"),
        (False, "refutes", "supports", "stance-changed"),
    ],
)
def test_callouts(study, in_plan, old, new, code):
    dr.edit_subquestion(study, "sq-001", target=2)
    id = study.add(sourced(relevance=0.3, stance="refutes"))
    assert dr.diff(study, "HEAD").is_empty
    study.replace("plan.json" if in_plan else study.file(id), old, new)
    assert [callout.code for callout in dr.diff(study, "HEAD").callouts] == [code]


def test_a_deleted_item_is_shown_from_the_base(study):
    id = study.add(sourced())
    study.git("rm", "-r", "evidence", "sources")
    (removed,) = dr.diff(study, "HEAD").removed
    assert removed.id == id and [piece.text for piece in removed.context if piece.quoted] == [QUOTE]


def test_markdown_is_inert_and_fits_a_comment(study):
    hostile = "@octocat fixes #12 and GH-3 ![x](https://a.org/i.png) <img src=x> www.a.org a@b.org :tada:"
    study.record(*(item(f"s{n}", title=hostile, excerpt=f"# {hostile} {'long ' * 200}") for n in range(120)))
    markdown = review.as_markdown(dr.diff(study, "HEAD~1"))
    page = github_html(markdown)
    assert len(markdown.encode()) < 65_536 and " of 120 items" in markdown
    assert not page.xpath("//a | //img | //blockquote//h1")
    assert not any(word in page.text_content() for word in ("@octocat", "#12", "GH-3", ":tada:"))
    assert hostile in page.text_content().replace("\u200b", "")


def test_a_base_with_no_study_and_a_study_in_a_subfolder(tmp_path):
    git(tmp_path, "init")
    git(tmp_path, "commit", "--allow-empty", "-m", "Start")
    for name in ("one", "deep/two"):
        dr.plan(f"Question {name}?", out=tmp_path / name)
    Study(tmp_path / "deep/two").add(item())
    result = dr.diff(tmp_path / "deep/two", "HEAD~3")
    assert result.is_new_study and len(result.added) == 1 and result.callouts == []
    assert len(json.loads(run("diff", "HEAD~3", "--all", "--format", "json").stdout)["studies"]) == 2
    run("compile", "--all")
    assert (tmp_path / "one/report.md").exists() and (tmp_path / "deep/two/report.md").exists()
    assert run("check", "--all").stdout.count("OK") == 2


def test_a_shallow_clone_is_told_the_fix(study, tmp_path):
    study.add(item())
    git(tmp_path, "clone", "--depth", "1", study.root.as_uri(), "shallow")
    assert "git fetch --unshallow" in run("diff", "HEAD~1", cwd=tmp_path / "shallow", status=2).stderr
