import json

import pytest

import dr
from dr.review import comment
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


def test_renaming_or_copying_a_file_hides_nothing(study):
    weak, other = study.record(sourced(relevance=0.2), item("b", "sq-002")).ids
    study.git("mv", study.file(weak), "evidence/sq-001/fresh.md")
    study.replace(study.file("fresh"), "0.2", "0.9")
    study.write("evidence/sq-003/copy.md", study.file(other).read_text().replace("sq-002", "sq-003"))
    assert [(callout.id, callout.code) for callout in dr.diff(study, "HEAD").callouts] == [
        ("fresh", "relevance-raised"),
        ("copy", "reused"),
    ]


def test_changes_that_are_no_evidence_are_still_changes(study):
    study.set_plan(method_note="All peer reviewed")
    dr.edit_subquestion(study, "sq-003", target=4)
    assert len(dr.diff(study, "HEAD~1").other_changes) == 2


@pytest.fixture
def two_studies(tmp_path):
    git(tmp_path, "init")
    for name in ("one", "two"):
        dr.plan(f"Question {name}?", out=name)
        dr.record(name, [item(name)])
    git(tmp_path, "checkout", "-b", "work")
    return Study(tmp_path)


def test_a_study_that_loses_its_plan_or_is_deleted_does_not_pass_unseen(two_studies):
    two_studies.git("rm", "one/plan.json")
    assert "one/plan.json:1: error" in run("check", "--all", status=1).stdout
    two_studies.git("rm", "-r", "one")
    two_studies.git("commit", "-m", "Delete")
    for head in ([], ["work"]):
        assert (
            "Study deleted · Coverage 5% → 0% · 0 added, 0 changed, 1 deleted"
            in run("diff", "--all", "main", *head).stdout
        )


def test_all_finds_broken_and_single_file_plans_but_not_exports(two_studies):
    dr.plan("Named?", out="named.json")
    dr.record("named.json", [item()])
    two_studies.write("named.json", "{")
    two_studies.write("config.json", "{}")
    for out in ("single.json", "one/exported.json"):
        dr.export("one", "plan", out=out)
    assert [path.relative_to(two_studies.root).as_posix() for path in dr.find_studies()] == [
        "named.json",
        "single.json",
        "one/plan.json",
        "two/plan.json",
    ]


def test_a_moved_study_keeps_its_history(two_studies):
    report, first = dr.render("one").content, dr.log("one").rounds[0].commit
    two_studies.git("mv", "one", "new 研究")
    two_studies.replace(next(two_studies.root.glob("new*/evidence/*/*")), "0.8", "0.9")
    two_studies.git("commit", "-am", "Move")
    assert [[callout.code for callout in result.callouts] for result in dr.diff_all(None, "main")] == [
        ["relevance-raised"],
        [],
    ]
    assert dr.log("new 研究").rounds[0].commit == dr.trace("new 研究", 1).items[0].commits[0].commit == first
    assert dr.render("new 研究", at="main").content == report


@pytest.mark.parametrize("has_evidence", [True, False])
def test_a_move_that_git_cannot_follow_hides_nothing(two_studies, has_evidence):
    if not has_evidence:
        two_studies.git("rm", "-r", "one/evidence", "one/rounds")
        two_studies.git("commit", "-m", "Only a plan")
        two_studies.git("branch", "--force", "main")
    two_studies.git("mv", "one", "new")
    plan = json.loads((two_studies.root / "new/plan.json").read_text())
    del plan["subquestions"][1:]
    two_studies.write("new/plan.json", json.dumps(plan))
    two_studies.git("commit", "-am", "Move")
    results = [dr.diff("new", "main"), *(result for result in dr.diff_all(None, "main") if not result.is_empty)]
    two_studies.git("switch", "main")
    results += [dr.diff("one", "main", "work"), dr.diff_all(None, "main", "work")[-1]]
    assert len(results) == 4
    for result in results:
        assert result.other_changes == ["The study was moved from one/plan.json to new/plan.json."]
        assert {callout.code for callout in result.callouts} == {"subquestion-removed"}


def test_another_study_is_not_taken_for_a_moved_one(two_studies):
    two_studies.git("rm", "-r", "one")
    dr.plan("Something else?", out="three", subquestions=["Why?"])
    changed = [result for result in dr.diff_all(None, "main") if not result.is_empty]
    assert [(result.is_new_study, result.is_deleted_study) for result in changed] == [(True, False), (False, True)]


def test_a_deleted_item_is_shown_from_the_base(study):
    id = study.add(sourced())
    study.git("rm", "-r", "evidence", "sources")
    (removed,) = dr.diff(study, "HEAD").removed
    assert removed.id == id and [piece.text for piece in removed.context if piece.quoted] == [QUOTE]


def test_markdown_is_inert_and_fits_a_comment(study):
    hostile = "@octocat fixes #12 and GH-3 ![x](https://a.org/i.png) <img src=x> www.a.org a@b.org :tada:"
    study.record(*(item(f"s{n}", title=hostile, excerpt=f"# {hostile} {'long ' * 200}") for n in range(120)))
    markdown = comment.as_markdown(dr.diff(study, "HEAD~1"))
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
