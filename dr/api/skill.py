"""Install the agent skill. A file that exists is never changed."""

from dr.integrations.installing import Installed, starting_folder
from dr.integrations.skill import install_skill
from dr.store.layout import StudyPath


def setup_skill(study: StudyPath = None, *, user: bool = False) -> Installed:
    """Install the deep-research skill for Claude Code and Codex, in the project or for the user."""
    return install_skill(starting_folder(study), user)
