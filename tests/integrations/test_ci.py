"""The generated workflows' own shell steps, against a local bare remote and a local stand-in for the comments API."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

import dr
from tests.support import QUESTIONS, Study, files_in, git, program, run, sourced

SOURCE = "git+https://example.org/dr@0123abc"
WORKFLOW = ".github/workflows/dr.yml"


@pytest.mark.parametrize("flags", [[], ["--artifact-only"], ["--pages"], ["--artifact-only", "--pages"]], ids=str)
def test_the_workflow_passes_actionlint_and_asks_for_little(study, flags):
    study.run("setup", "github", "--from", SOURCE, *flags)
    text = (study.root / WORKFLOW).read_text()
    workflow = yaml.safe_load(text)
    jobs = workflow["jobs"]
    assert "pull_request_target" not in text and workflow["permissions"] == {"contents": "read"}
    assert not any("${{" in step.get("run", "") for job in jobs.values() for step in job["steps"])
    assert ("contents: write" in text, "git push" in text) == ("--artifact-only" not in flags,) * 2
    assert ("pages" in jobs, workflow["env"]["DR_SOURCE"]) == ("--pages" in flags, SOURCE)
    done = subprocess.run([program("actionlint"), WORKFLOW], cwd=study.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_setup_never_overwrites_and_folds_generated_files(study):
    study.write(".github/pull_request_template.md", "Mine.")
    result = dr.setup_github(study, source=SOURCE)
    assert len(result.written) == 2 and (study.root / ".github/pull_request_template.md").read_text() == "Mine."
    before = files_in(study.root)
    assert len(dr.setup_github(study, source="other").kept) == 2 and files_in(study.root) == before
    paths = ["a/report.md", "rounds/001-a.md", "a/sources/1.txt", "evidence/sq-001/a.md"]
    assert [line.split()[-1] for line in study.git("check-attr", "linguist-generated", *paths).split("\n")] == [
        "set"
    ] * 3 + ["unspecified"]


@pytest.mark.parametrize("source", ["a\nb", "--index-url=x", "${{ secrets.X }}"])
def test_from_cannot_add_to_the_workflow(study, source):
    with pytest.raises(dr.InputError, match="--from"):
        dr.setup_github(study, source=source)


def test_the_pre_commit_hook_checks_every_study(study):
    study.run("setup", "pre-commit", "--from", SOURCE)
    (hook,) = yaml.safe_load((study.root / ".pre-commit-config.yaml").read_text())["repos"][0]["hooks"]
    assert hook["additional_dependencies"] == [SOURCE]
    study.replace(study.file(study.add(sourced())), "2.0", "3.0")
    assert "quote-mismatch" in shell(hook["entry"], study.root, {}).stdout


def shell(script, folder, variables):
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    return subprocess.run(command, cwd=folder, env=os.environ | path | variables, capture_output=True, text=True)


@pytest.fixture
def comments():
    """Serves the three calls that the workflow makes. Gives its address and the comments, by pull request."""
    posted = {}

    class Api(BaseHTTPRequestHandler):
        def answer(self):
            number = int(re.search(r"/(\d+)", self.path.partition("/issues")[2])[1])
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            if self.command == "POST":
                posted.setdefault(number, []).append({"id": number, "user": {"login": "github-actions[bot]"}} | body)
            elif self.command == "PATCH":
                posted[number][0] |= body
            forged = {"id": 999, "user": {"login": "stranger"}, "body": "<!-- dr diff -->"}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps([forged, *posted.get(number, [])]).encode())

        do_GET = do_POST = do_PATCH = answer

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Api) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", posted
        server.shutdown()


class Host:
    """A remote with a study in a subfolder, and a runner for its jobs."""

    def __init__(self, folder, *setup):
        self.folder, self.remote = folder, folder / "remote.git"
        git(folder, "init", "--bare", self.remote)
        self.owner = self.clone()
        dr.plan("Do heat pumps work?", depth="overview", subquestions=QUESTIONS, out=self.owner / "studies/heat")
        run("setup", *setup, "--from", SOURCE, cwd=self.owner)
        git(self.owner, "add", ".")
        git(self.owner, "commit", "-m", "Set up CI")
        git(self.owner, "push", "origin", "main")

    def clone(self, *options):
        clone = Path(tempfile.mkdtemp(dir=self.folder))
        git(self.folder, "clone", *options, self.remote.as_uri(), clone)
        return clone

    def contributor(self, branch):
        clone = self.clone()
        git(clone, "checkout", "-b", branch)
        return Study(clone / "studies/heat")

    def merge(self, branch):
        git(self.owner, "pull", "--no-rebase", "origin", "main")
        git(self.owner, "pull", "--no-rebase", "--no-ff", "--no-edit", "origin", branch)
        git(self.owner, "push", "origin", "main")

    def job(self, name, checkout, **variables):
        """Runs a job's shell steps, less the install. Gives the failed steps' names, the log and the runner's folder."""
        temp = Path(tempfile.mkdtemp(dir=self.folder))
        variables |= {
            "RUNNER_TEMP": str(temp),
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "GITHUB_REPOSITORY": "o/r",
        }
        failed, log = [], ""
        for step in yaml.safe_load((checkout / WORKFLOW).read_text())["jobs"][name]["steps"]:
            if "run" in step and step["name"] != "Install dr" and (not failed or "cancelled" in step.get("if", "")):
                done = shell(step["run"], checkout, variables)
                failed, log = failed + [step["name"]] * bool(done.returncode), log + done.stdout + done.stderr
        return failed, log, temp

    def review(self, branch, number, api):
        checkout = self.clone()
        git(checkout, "checkout", "--detach")
        git(checkout, "merge", "--no-ff", "--no-edit", f"origin/{branch}")
        quiet = {"GH_TOKEN": "none", "GH_NO_UPDATE_NOTIFIER": "1", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        return self.job("review", checkout, GITHUB_BASE_REF="main", NUMBER=str(number), GITHUB_API_URL=api, **quiet)

    def on_main(self, path):
        return git(self.remote, "show", f"main:studies/heat/{path}")


def test_two_contributors_a_doctored_quote_and_a_published_report(tmp_path, comments):
    program("gh")
    (api, posted), host = comments, Host(tmp_path, "github")
    honest, careless = host.contributor("honest"), host.contributor("careless")
    honest.record(sourced("a"), sourced("b", "sq-002"))
    _, id = careless.record(sourced("a"), sourced("c", "sq-003")).ids
    careless.replace(careless.file(id), "2.0", "3.0")
    careless.git("commit", "-am", "Improve the quote")
    for contributor in (honest, careless):
        contributor.git("push", "origin", "HEAD")

    failed, log, temp = host.review("honest", 1, api)
    assert failed == [], log
    assert "Newly covered" in (temp / "summary").read_text()
    assert sorted(files_in(temp / "reports")) == ["index.html", "report.md"]

    failed, log, _ = host.review("careless", 2, api)
    assert failed == ["Check quotes and citations"]
    assert (
        f"::error file=studies/heat/evidence/sq-003/{id}.md,line=" in log and "quote mismatch" in posted[2][0]["body"]
    )
    careless.git("revert", "--no-edit", "HEAD")
    careless.git("push", "origin", "HEAD")
    assert host.review("careless", 2, api)[0] == []
    assert len(posted[2]) == 1 and "mismatch" not in posted[2][0]["body"]

    # The second merge lands while the first one's job is about to push.
    host.merge("honest")
    runner = Study(host.clone("--depth", "1"))
    merge = f"unset GIT_DIR; cd {host.owner} && git pull --no-rebase --no-edit origin careless && git push origin main"
    runner.hook("pre-push", f'rm "$0"; {merge}')
    failed, log, _ = host.job("publish", runner.root, GITHUB_REF="refs/heads/main")
    assert failed == [] and log.count("Wrote studies/heat/report.md") == 2, log
    assert "100% covered" in host.on_main("report.md") and json.loads(host.on_main("plan.json"))["done"]

    published = git(host.remote, "rev-parse", "main")
    assert host.job("publish", host.clone("--depth", "1"), GITHUB_REF="refs/heads/main")[0] == []
    assert git(host.remote, "rev-parse", "main") == published
    run("compile", "--all", "--check", cwd=host.clone())


def test_the_gitlab_pipeline_reviews_and_publishes(tmp_path):
    host = Host(tmp_path, "gitlab")
    jobs = yaml.safe_load((host.owner / ".gitlab/dr.yml").read_text())
    contributor, base = host.contributor("work"), git(host.owner, "rev-parse", "HEAD")
    id = contributor.add(sourced())
    contributor.git("push", "origin", "HEAD")
    top, review = contributor.root.parent.parent, "\n".join(jobs["dr-review"]["script"])
    assert shell(review, top, {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base}).returncode == 0
    contributor.replace(contributor.file(id), "2.0", "3.0")
    assert shell(review, top, {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base}).returncode == 1
    assert "quote mismatch" in (top / ".dr-reports/diff.md").read_text()

    host.merge("work")
    runner = host.clone()
    git(runner, "config", f"url.{host.remote}.insteadOf", "https://dr:token@gitlab.invalid/o/r.git")
    server = {"CI_SERVER_PROTOCOL": "https", "CI_SERVER_HOST": "gitlab.invalid", "CI_SERVER_FQDN": "gitlab.invalid"}
    variables = server | {"CI_PROJECT_PATH": "o/r", "CI_DEFAULT_BRANCH": "main", "DR_PUSH_TOKEN": "token"}
    assert shell("\n".join(jobs["dr-publish"]["script"]), runner, variables).returncode == 0
    assert "33% covered" in host.on_main("report.md")


def test_a_site_of_several_studies_has_an_index(study, tmp_path):
    dr.plan("Is <b> bold?", out=study.root / "inner")
    study.run("compile", "--all", "--format", "html", "--out", tmp_path / "site")
    index = (tmp_path / "site/index.html").read_text()
    assert "Is &lt;b&gt; bold?" in index
    assert [(tmp_path / "site" / link).is_file() for link in re.findall(r'<a href="(.*?)"', index)] == [True, True]
