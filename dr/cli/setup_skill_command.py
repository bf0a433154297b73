import click

import dr
from dr.cli import options
from dr.cli.installed import report
from dr.integrations.skill import DEFAULT_NAME


@click.command("skill")
@click.option("--user", is_flag=True, help="Install for all your projects, in your home folder.")
@click.option("--name", metavar="NAME", default=DEFAULT_NAME, show_default=True, help="What to call the skill.")
@options.plan
def command(user: bool, name: str, study: str | None) -> None:
    """Install or upgrade the research skill for Claude Code and Codex.

    Claude Code has a built-in /deep-research; --name keeps the two apart. A file that you edited is kept.
    """
    report(dr.setup_skill(study, user=user, name=name))
