import os
import subprocess
import sys
from pathlib import Path

import dr
from tests.support import EXAMPLE, files_in, git


def test_the_example_is_current_clean_and_shows_a_conflict_and_a_gap():
    assert not dr.compile_report(EXAMPLE, check=True).changed
    assert not dr.compile_report(EXAMPLE, check=True, brief=True).changed
    assert dr.check(EXAMPLE, strict=True, require_audit=True).problems == []
    status = dr.status(EXAMPLE)
    assert (status.depth, status.rounds, status.quotes.verified) == ("thorough", 3, 17)
    assert [entry.id for entry in status.subquestions if entry.contested or entry.coverage < 1] == ["sq-001", "sq-007"]


def test_replaying_it_gives_the_same_study_even_with_no_git_identity(tmp_path, own_home):
    (own_home / ".gitconfig").unlink()
    variables = os.environ | {"DR": str(Path(sys.executable).with_name("dr"))}
    done = subprocess.run(
        ["bash", EXAMPLE / "replay.sh", "copy"], env=variables, capture_output=True, encoding="utf-8", check=True
    )
    assert (EXAMPLE / "report.md").read_text(encoding="utf-8") in done.stdout
    assert (
        done.stdout.rstrip().endswith(git("copy", "log", "--oneline"))
        and git("copy", "rev-list", "--count", "HEAD") == "7"
    )
    assert files_in(tmp_path / "copy/evidence") == files_in(EXAMPLE / "evidence")
