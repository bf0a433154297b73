import click

import dr
from dr.cli import options
from dr.cli.installed import report


@click.command("skill")
@click.option("--user", is_flag=True, help="Install for all your projects, in your home folder.")
@options.plan
def command(user: bool, study: str | None) -> None:
    """Install the deep-research skill for Claude Code and Codex."""
    report(dr.setup_skill(study, user=user))
