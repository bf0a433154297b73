"""The rechecking jobs' own shell steps, with real curl against a server on loopback.

The jobs refuse loopback, so two small programs stand before them on the PATH. `getent` answers from a table and looks
nothing up. `curl` notes the number that the job pinned, and runs the real one with the test's server in its place.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml

import dr
from tests.integrations.ci_host import SOURCE, WORKFLOW, Host, comments_api, shell
from tests.rechecks.recheck_site import EXPECTED, NEW_WORDS, TEXT, quoting, serving
from tests.rechecks.test_retractions import RETRACTED, listing
from tests.support import git, program

GETENT = """#!/bin/sh
case "$2" in
  inside.test) echo "127.0.0.1 STREAM" ;;
  mixed.test) printf '1.2.3.4 STREAM\\n127.0.0.1 STREAM\\n' ;;
  *.site.test) echo "1.2.3.4 STREAM" ;;
  *) exit 2 ;;
esac
"""
CURL = """#!/bin/bash
arguments=("$1" --connect-to "::127.0.0.1:{port}" --cacert "{certificate}")
while shift && [ $# -gt 0 ]; do
  if [ "$1" = --connect-to ]; then shift; echo "$1" >> "{folder}/pinned"; else arguments+=("$1"); fi
done
env > "{folder}/environment"
exec "{curl}" "${{arguments[@]}}"
"""


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "programs"
    folder.mkdir()
    certificate = folder / "site.pem"
    command = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=site.test"]
    command += ["-addext", "subjectAltName=DNS:*.site.test", "-keyout", certificate, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    with serving(certificate) as server:
        curl = CURL.format(port=server.server_port, certificate=certificate, folder=folder, curl=program("curl"))
        for name, text in {"getent": GETENT, "curl": curl}.items():
            (folder / name).write_text(text)
            (folder / name).chmod(0o755)
        server.folder = folder
        server.variables = {
            "PATH": os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.environ["PATH"]])
        }
        assert [shutil.which(name, path=server.variables["PATH"]) for name in ("getent", "curl")] == [
            str(folder / "getent"),
            str(folder / "curl"),
        ]
        yield server


def capture(host, site, urls, **variables):
    """Runs GitHub's capture job in an empty folder, and gives that folder."""
    folder = Path(tempfile.mkdtemp(dir=host.folder))
    (folder / "urls.txt").write_text(urls)
    failed, log, _ = host.job("capture", folder, **site.variables, **variables)
    assert failed == [], log
    return folder


def listed_and_captured(host, site, checkout, **variables):
    failed, log, temp = host.job("addresses", checkout, **variables)
    assert failed == [], log
    return capture(host, site, (temp / "urls.txt").read_text(), **variables)


def test_the_fetching_job_has_nothing_to_lose(study):
    dr.setup_github(study, source=SOURCE, recheck=True)
    text = (study.root / WORKFLOW).read_text()
    job = yaml.safe_load(text)["jobs"]["capture"]
    assert job["permissions"] == {} and "secrets." not in text and "github.token" not in json.dumps(job)
    assert not any("checkout" in step.get("uses", "") for step in job["steps"])


@pytest.mark.parametrize("address", ["http://list.test/a.csv", "https://localhost/a.csv", "a.csv"])
def test_the_retraction_list_must_be_public(study, address):
    with pytest.raises(dr.InputError, match="not a public https address"):
        dr.setup_github(study, source=SOURCE, recheck=True, retractions=address)


def test_the_capture_job_takes_only_public_https_and_within_its_caps(tmp_path, site):
    host = Host(tmp_path, "github", "--recheck")
    site.redirects |= {"inward": "https://inside.test/refused", "to-a-file": "file:///refused"}
    site.redirects |= {"to-a-port": "https://a.site.test:8443/refused", "to-http": "http://b.site.test/true"}
    errors = {
        "https://inside.test/refused": "not public",
        "https://mixed.test/refused": "not public",
        "https://nowhere.test/refused": "not found",
        "https://me@c.site.test/refused": "not a plain https",
        "--url=https://d.site.test/refused": "not a plain https",
        "https://e.site.test/inward": "not public",
        "https://f.site.test/to-a-file": "not a plain https",
        "https://g.site.test/to-a-port": "not a plain https",
        "https://h.site.test/endless": "larger than",
        "https://not.the.certificates.site.test/refused": "curl: (60)",
        "https://i.site.test/$(touch${IFS}ran);{a,b}": "HTTP 404",
        "https://j.site.test/to-http": "",
    }
    folder = capture(host, site, "\n".join(errors), A_SECRET="hidden")
    _, *entries = map(json.loads, (folder / "captures/pages.jsonl").read_text().splitlines())
    assert {entry["url"]: errors[entry["url"]] in entry.get("error", "") for entry in entries} == dict.fromkeys(
        errors, True
    )
    assert [entry["url"] for entry in entries if "source_file" in entry] == ["https://j.site.test/to-http"]
    assert "/refused" not in site.requests and "/$(touch${IFS}ran);{a,b}" in site.requests
    assert set((site.folder / "pinned").read_text().split()) == {"::1.2.3.4:443"}
    assert "hidden" not in (site.folder / "environment").read_text()


def test_a_pull_request_is_told_of_its_forged_source_whatever_it_claims(tmp_path, site):
    program("gh")
    host = Host(tmp_path, "github", "--recheck", "--retractions", "https://list.site.test/list.csv")
    dr.record(host.owner / "studies/heat", [quoting("https://old.site.test/old")])
    git(host.owner, "push", "origin", "main")
    contributor = host.contributor("work")
    urls = [f"https://h{number}.site.test/{path}" for number, path in enumerate(EXPECTED)]
    contributor.record(*map(quoting, urls), quoting("https://wiki.internal/"))
    dr.recheck(contributor, [{"url": url, "source_text": TEXT} for url in urls], by="GitHub Actions")
    contributor.git("push", "origin", "HEAD")

    temp = listed_and_captured(host, site, host.merged("work"), GITHUB_BASE_REF="main")
    assert "/old" not in site.requests and "/list.csv" not in site.requests
    assert not any(b"secret" in path.read_bytes() for path in (temp / "captures").iterdir())
    with comments_api() as (api, posted):
        failed, log, _ = host.review("work", 1, api, temp)
    assert failed == ["Look for the added quotes in the captures"], log
    for review in (posted[1][0]["body"], (temp / "summary").read_text()):
        assert "**8 of 17 quotes found in a second capture** · 2 changed · 6 unreachable · 1 not captured" in review
        assert "300 a month" in review and "Coverage 33%" in review


def test_a_pull_request_that_adds_no_source_passes(tmp_path, site):
    program("gh")
    host = Host(tmp_path, "github", "--recheck")
    host.contributor("work").git("push", "origin", "HEAD")
    temp = listed_and_captured(host, site, host.merged("work"), GITHUB_BASE_REF="main")
    with comments_api() as (api, _):
        assert host.review("work", 1, api, temp)[0] == []


def with_three_sources(host, site):
    site.pages["list.csv"] = listing(RETRACTED)
    paper = quoting("https://c.site.test/true", "sq-003", doi="10.1000/abc")
    sources = [quoting("https://a.site.test/true"), quoting("https://b.site.test/dearer", "sq-002"), paper]
    dr.record(host.owner / "studies/heat", sources)
    git(host.owner, "push", "origin", "main")
    return host


def assert_rechecked_on_main(host, by):
    study = host.clone() / "studies/heat"
    status = dr.status(study)
    assert vars(status.rechecks) == {"found": 1, "changed": 1, "unreachable": 0, "never": 0}
    assert [subquestion.have for subquestion in status.subquestions] == [1, 1, 0]
    assert dr.render(study).content.decode().strip() == host.on_main("report.md")
    stored = "".join(path.read_text() for path in study.glob("rechecks/*.md"))
    assert f"by: {by}" in stored and NEW_WORDS in stored


def test_the_schedule_commits_the_recheck_and_the_retractions(tmp_path, site):
    host = with_three_sources(
        Host(tmp_path, "github", "--recheck", "--retractions", "https://l.site.test/list.csv"), site
    )
    temp = listed_and_captured(host, site, host.clone())
    failed, log, _ = host.job("publish", host.clone("--depth", "1"), temp, GITHUB_REF="refs/heads/main")
    assert failed == [], log
    assert_rechecked_on_main(host, "GitHub Actions")
    assert (temp / "output").read_text() == "attention=yes\n" and "**Retraction**" in (temp / "summary").read_text()


def test_a_retraction_is_pushed_even_when_it_stops_the_report(tmp_path, site):
    host = Host(tmp_path, "github", "--recheck", "--retractions", "https://l.site.test/list.csv")
    site.pages["list.csv"] = listing(RETRACTED)
    study = host.owner / "studies/heat"
    (id,) = dr.record(study, [quoting("https://c.site.test/true", doi="10.1000/abc")]).ids
    dr.write_findings(study, "sq-001", f"The standard plan costs $250 a month [@{id}].")
    git(host.owner, "push", "origin", "main")
    temp = listed_and_captured(host, site, host.clone())
    failed, log, _ = host.job("publish", host.clone("--depth", "1"), temp, GITHUB_REF="refs/heads/main")
    assert failed == ["Commit the reports"], log
    assert "status: rejected" in host.on_main(f"evidence/sq-001/{id}.md")
    assert "findings/sq-001.md" in (temp / "summary").read_text()


def test_gitlab_rechecks_a_merge_request_and_on_a_schedule(tmp_path, site):
    host = with_three_sources(
        Host(tmp_path, "gitlab", "--recheck", "--retractions", "https://l.site.test/list.csv"), site
    )
    jobs = yaml.safe_load((host.owner / ".gitlab/dr.yml").read_text())

    def job(name, folder, variables):
        return shell("\n".join(jobs[name]["script"]), folder, jobs[".dr"]["variables"] | site.variables | variables)

    contributor = host.contributor("work")
    contributor.add(quoting("https://d.site.test/forged"))
    top = contributor.root.parent.parent
    request = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": git(host.owner, "rev-parse", "HEAD")}
    assert [job(name, top, request).returncode for name in ("dr-addresses", "dr-capture", "dr-review")] == [0, 0, 1]
    assert "0 of 1 quote found" in (top / ".dr-reports/recheck.md").read_text() and site.requests == ["/forged"]
    git(top, "add", ".dr-addresses")
    assert "where the captures go" in job("dr-review", top, request).stdout

    runner, variables = host.gitlab_runner()
    assert job("dr-addresses", runner, {}).returncode == 0
    assert "must not reach this job" in job("dr-capture", runner, variables).stdout
    assert job("dr-capture", runner, {}).returncode == 0
    done = job("dr-publish", runner, variables | {"CI_PIPELINE_SOURCE": "schedule"})
    assert done.returncode == 1 and "A quote has changed" in done.stdout, done.stderr
    assert_rechecked_on_main(host, "GitLab CI")
