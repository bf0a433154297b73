import os

import pytest

import dr
from tests.support import QUESTIONS, Study


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, tmp_path, monkeypatch):
    """No test sees the developer's git configuration, cache or working folder."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(
        "[user]\nname = Tester\nemail = tester@example.invalid\n[init]\ndefaultBranch = main\n"
    )
    for name in [name for name in os.environ if name.startswith(("GIT_", "GITHUB_", "XDG_C"))]:
        if "SSL" not in name:
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("DR_CACHE_DIR", str(home / "cache"))
    monkeypatch.chdir(tmp_path)
    return home


@pytest.fixture
def study(tmp_path):
    """Three sub-questions that need one source each."""
    dr.plan("Do heat pumps work in cold climates?", depth="overview", subquestions=QUESTIONS, out=tmp_path / "study")
    return Study(tmp_path / "study")
