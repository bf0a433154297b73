"""Install the agent skill."""

from dr.integrations.installing import Installed, starting_folder
from dr.integrations.skill import DEFAULT_NAME, install_skill
from dr.store.layout import StudyPath


def setup_skill(study: StudyPath = None, *, user: bool = False, name: str = DEFAULT_NAME) -> Installed:
    """Install the skill for Claude Code and Codex, in the project or for the user.

    Files that an earlier version installed are upgraded. One that was edited is kept, with a warning.
    """
    return install_skill(starting_folder(study), user, name)
