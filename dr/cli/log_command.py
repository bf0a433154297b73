import click

import dr
from dr.api.history import LoggedRound
from dr.base.text import count, percent
from dr.cli import options, output


@click.command("log")
@options.as_json
@options.plan
def command(as_json: bool, study: str | None) -> None:
    """List the rounds with author, date, commit and coverage."""
    result = dr.log(study)
    output.finish(result, None if as_json else "\n".join(map(_describe, result.rounds)) or "No round is recorded yet.")


def _describe(entry: LoggedRound) -> str:
    facts = [count(entry.added, "item"), count(entry.searches, "search", "searches")]
    facts += [f"{entry.refused} refused"] * bool(entry.refused)
    commits = [f"{info.commit[:10]}  {info.date[:10]}  {info.author}" for info in entry.commits] or ["no commit"]
    return "\n  ".join([f"Round {entry.round}: coverage {percent(entry.coverage)} · {' · '.join(facts)}", *commits])
