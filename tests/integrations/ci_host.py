"""A stand-in for a CI service: a bare remote, a runner for the generated jobs' own shell steps, and the comments API."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import yaml

import dr
from tests.support import QUESTIONS, Study, git, run

SOURCE = "git+https://example.org/dr@0123abc"
WORKFLOW = ".github/workflows/dr.yml"


def shell(script, folder, variables):
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    return subprocess.run(command, cwd=folder, env=os.environ | path | variables, capture_output=True, text=True)


@contextmanager
def comments_api():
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

    def job(self, name, checkout, temp=None, **variables):
        """Runs a job's shell steps, less the install. Gives the failed steps' names, the log and the runner's folder."""
        temp = temp or Path(tempfile.mkdtemp(dir=self.folder))
        workflow = yaml.safe_load((self.owner / WORKFLOW).read_text())
        variables = workflow["env"] | variables
        variables |= {"RUNNER_TEMP": str(temp), "GITHUB_REPOSITORY": "o/r"}
        variables |= {"GITHUB_STEP_SUMMARY": str(temp / "summary"), "GITHUB_OUTPUT": str(temp / "output")}
        failed, log = [], ""
        for step in workflow["jobs"][name]["steps"]:
            if "run" in step and step["name"] != "Install dr" and (not failed or "cancelled" in step.get("if", "")):
                done = shell(step["run"], checkout, variables)
                log += done.stdout + done.stderr
                if done.returncode:
                    failed.append(step["name"])
        return failed, log, temp

    def merged(self, branch):
        """A checkout as a pull request's jobs get it."""
        checkout = self.clone()
        git(checkout, "checkout", "--detach")
        git(checkout, "merge", "--no-ff", "--no-edit", f"origin/{branch}")
        return checkout

    def review(self, branch, number, api, temp=None):
        variables = {"GH_TOKEN": "none", "GH_NO_UPDATE_NOTIFIER": "1", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        variables |= {"GITHUB_BASE_REF": "main", "NUMBER": str(number), "GITHUB_API_URL": api}
        return self.job("review", self.merged(branch), temp, **variables)

    def gitlab_runner(self):
        """A checkout of the default branch whose pushes go to the bare remote, and its job's variables."""
        runner = self.clone()
        git(runner, "config", f"url.{self.remote}.insteadOf", "https://dr:token@gitlab.invalid/o/r.git")
        server = {"CI_SERVER_PROTOCOL": "https", "CI_SERVER_HOST": "gitlab.invalid", "CI_SERVER_FQDN": "gitlab.invalid"}
        return runner, server | {"CI_PROJECT_PATH": "o/r", "CI_DEFAULT_BRANCH": "main", "DR_PUSH_TOKEN": "token"}

    def on_main(self, path):
        return git(self.remote, "show", f"main:studies/heat/{path}")
