import sys

import click

import dr
from dr.analysis.overview import Status
from dr.base.text import count, out_of, percent
from dr.cli import options, output


@click.command("status")
@options.as_json
@options.plan
def command(as_json: bool, study: str | None) -> None:
    """Show coverage and the next step."""
    result = dr.status(study)
    if as_json:
        output.finish(result)
    else:
        _draw(result)
        output.warn(result.warnings)


def _draw(status: Status) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from dr.report.model import bar

    def text(content: str, style: str = "") -> Text:
        return Text(output.harmless(content), style)

    table = Table.grid(padding=(0, 2))
    for wraps in (False, False, False, True):
        table.add_column(no_wrap=not wraps, overflow="fold")
    for row in status.subquestions:
        question = text(row.question) + text(" (contested)" * row.contested, "magenta")
        colour = "green" if row.have >= row.target else "yellow"
        table.add_row(text(row.id, "dim"), text(bar(row.coverage), colour), out_of(row.have, row.target), question)
    state = "done" if status.done else "stalled" if status.stalled else "in progress"
    facts = [count(status.evidence, "item"), count(status.sources, "independent source")]
    facts += [f"{status.evidence - status.counting} set aside"] * (status.evidence > status.counting)
    facts += [count(status.leads, "unread lead")] * bool(status.leads)
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 400)
    with console.capture() as drawn:
        console.print(text(status.question, "bold"))
        console.print(
            f"{percent(status.overall_coverage)} covered · {state} · {status.depth} · {count(status.rounds, 'round')}\n"
        )
        console.print(table)
        console.print(f"\n{' · '.join(facts)}\nQuotes: {status.quotes}\n")
        console.print(text("Next: ", "bold") + text(status.next_step))
    output.write("".join(line.rstrip(" ") + "\n" for line in drawn.get().rstrip("\n").split("\n")).encode())
