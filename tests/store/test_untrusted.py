"""A study may come from a stranger's pull request."""

import json
import re

import pytest

import dr
from dr.base import limits
from tests.support import files_in, item, sourced


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.md").write_text("---\nurl: a.org\n---\nTop secret words.\n")
    before = files_in(tmp_path / "outside")
    yield tmp_path / "outside"
    assert files_in(tmp_path / "outside") == before


@pytest.mark.parametrize(
    "link",
    ["evidence", "evidence/sq-001", "evidence/sq-001/x.md", "sources", "rounds", "findings/summary.md", "plan.json"],
)
def test_links_are_not_followed(study, outside, link):
    path = study.root / link
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(outside / "secret.md" if path.suffix else outside)
    assert study.codes() == ["symlink"]
    with pytest.raises(dr.InputError, match="symbolic link"):
        study.record(sourced())
    study.git("add", "-A")
    study.git("commit", "-m", "Link")
    with pytest.raises(dr.InputError, match="symbolic link"):
        dr.render(study, at="HEAD")


def test_links_as_outputs_templates_and_file_sources(study, outside):
    for name, target in {
        "report.md": outside / "secret.md",
        "site": outside,
        ".github": outside,
        ".dr-staging": outside,
    }.items():
        (study.root / name).symlink_to(target)
    dr.compile_report(study, commit=True)
    assert not (study.root / "report.md").is_symlink()
    for attempt in (
        lambda: dr.compile_report(study, out=study.root / "site/r.html"),
        lambda: study.record(item(url="file:site/secret.md")),
        lambda: dr.setup_github(study, source="x"),
    ):
        with pytest.raises(dr.InputError, match="link"):
            attempt()
    (study.root / "templates").mkdir()
    (study.root / "templates/report.md.j2").symlink_to(outside / "secret.md")
    with pytest.raises(dr.InputError, match="symbolic link"):
        study.report()


@pytest.mark.parametrize(
    ("link", "command"), [("sources/.gitignore", "commit"), ("templates/report.md.j2", "diff HEAD")]
)
def test_a_link_in_a_rarely_read_place_gets_a_message_too(study, outside, link, command):
    (study.root / link).parent.mkdir()
    (study.root / link).symlink_to(outside / "secret.md")
    assert f"{link} is a symbolic link" in study.run(*command.split(), status=2).stderr


def test_ids_and_names_cannot_be_paths(study, outside):
    study.replace("plan.json", '"sq-001"', '"../../outside"')
    assert study.file(study.add(item(subquestion="../../outside"))).parent.name.startswith("outside-")
    for fields in ({"id": "../../../outside/x"}, {"id": "CON"}, {"snapshot": "../../outside/secret"}):
        with pytest.raises(dr.InputError, match="entry 0"):
            study.record(item(subquestion="sq-002", **fields))
    with pytest.raises(dr.InputError, match="not a sub-question"):
        dr.write_findings(study, "../../outside/secret", "x")


@pytest.mark.parametrize(
    ("path", "tracked"), [("../outside/x.md", False), (".git/hooks/pre-commit", False), ("findings/summary.md", True)]
)
def test_a_planted_journal_is_not_replayed(study, outside, path, tracked):
    study.write(".dr-pending/manifest.json", json.dumps([[path, True, ""]]))
    study.write(".dr-pending/0", "planted")
    if tracked:
        study.git("add", ".dr-pending")
    for attempt in (dr.commit, dr.status):
        with pytest.raises(dr.InputError, match="not a file of the study|not left by dr"):
            attempt(study)
    assert not (study.root / path).exists()


@pytest.mark.parametrize("revision", ["--output=../outside/x", "-p", "HEAD:plan.json", "HEAD; touch ../outside/x", ""])
def test_a_revision_is_only_ever_a_commit(study, outside, revision):
    for attempt in (lambda: dr.diff(study, revision), lambda: dr.render(study, at=revision)):
        with pytest.raises(dr.InputError, match="names no commit"):
            attempt()


@pytest.mark.parametrize(
    "template",
    [
        "{{ title.__class__.__mro__ }}",
        "{{ cycler.__init__.__globals__.os.getcwd() }}",
        "{% include '../outside/secret.md' %}",
        "{{ 'x' * 10**10 }}",
        "{% if %}",
    ],
)
def test_a_template_is_sandboxed(study, outside, template):
    study.write("templates/report.md.j2", f"\n{template}")
    with pytest.raises(dr.InputError, match=r"report.md.j2:\d"):
        study.report()


def test_a_template_cannot_spin(study, monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_SECONDS", 1)
    study.write(
        "templates/report.md.j2", "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
    )
    with pytest.raises(dr.InputError, match="ran for more than"):
        study.report()


def test_a_module_in_the_study_is_never_imported(study):
    for name in ("click", "yaml", "jinja2", "git", "json"):
        study.write(f"{name}.py", "raise SystemExit('ran the study')")
    study.write("templates/report.md.j2", "{{ title }}")
    study.run("compile", "--commit")
    assert (study.root / "report.md").read_text().startswith("Do heat pumps")


def test_control_characters_reach_no_terminal_or_log(study):
    hostile = "Red \x1b[31m \x9b2J \x07 \u202e ##[error]x\n::error::forged\n  ::stop-commands::x"
    dr.edit_subquestion(study, "sq-001", question=hostile)
    id = study.add(item(title=hostile, excerpt=hostile, note=hostile, source_text=hostile, contradicts=[hostile]))
    study.write("evidence/\x1b[2J\n::error::x", "")
    commands = [
        "status",
        "status --json",
        "evidence",
        "iterate --print-fetches",
        f"trace {id}",
        "check",
        "check --format json",
    ]
    commands += [
        "diff HEAD~2",
        "diff HEAD~2 --format markdown",
        "compile --out -",
        "export --format csv",
        "export --format ris",
    ]
    for command in commands:
        done = study.run(*command.split(), env={"GITHUB_ACTIONS": "true"})
        assert not re.search(r"(?m)[\x1b\x9b\x07\u202e]|##\[|^\s*::", done.stdout + done.stderr), command
    annotations = study.run("check", "--format", "github").stdout.splitlines()[:-1]
    assert annotations and all(line.startswith("::warning file=") for line in annotations)
    assert not re.search("[\x1b\x9b]", study.git("log") + study.report())


def test_an_oversized_file_is_refused_unread(study):
    study.write("evidence/sq-001/big.md", "")
    with (study.root / "evidence/sq-001/big.md").open("r+b") as file:
        file.truncate(50 * 1024**3)
    assert "larger than the limit" in dr.check(study).problems[0].message
    (study.root / "evidence/sq-001/big.md").unlink()


@pytest.mark.parametrize(
    "prose",
    [
        ">" * 5000,
        "- " * 5000,
        "*a " * 3000 + "a* " * 3000,
        "*" * 5000 + "a" + "*" * 5000,
        "![" * 3000 + "a" + "](x)" * 3000,
    ],
    ids=range(5),
)
def test_deeply_nested_prose_does_not_crash(study, prose):
    study.write("findings/sq-001.md", prose)
    if "prose-malformed" not in study.codes():
        assert "## References" in study.report()
