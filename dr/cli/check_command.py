import os
import sys
from pathlib import Path

import click

import dr
from dr.analysis.overview import QuoteCounts
from dr.api.checking import Checked
from dr.base.text import count
from dr.cli import options, output
from dr.git.repository import find_repository
from dr.model.problems import Problem
from dr.store.layout import shown_path


@click.command("check")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--require-done", is_flag=True, help="Fail unless every sub-question is at target.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    show_default=True,
    help="github annotates files in a workflow run.",
)
@options.all_studies
@options.plan
def command(strict: bool, require_done: bool, form: str, all_studies: bool, study: str | None) -> None:
    """Verify every quote and citation, and list all problems.

    Never writes. Exits 1 on an error; an unfinished study is not one.
    """
    results = [dr.check(plan, strict=strict, require_done=require_done) for plan in options.studies(study, all_studies)]
    if form == "json":
        output.show_json(_combined(results) if all_studies else results[0])
    else:
        for result in results:
            for found in result.problems:
                if form == "github":
                    output.write(_annotation(result, found).encode("utf-8", "replace") + b"\n")
                else:
                    place = f"{shown_path(Path(result.study, found.file))}:{found.line}"
                    output.show(f"{place}: {found.severity} [{found.code}] {found.message}\n    {found.remedy}")
            output.show(f"{result.study}: " * all_studies + _verdict(result))
    sys.exit(0 if all(result.ok for result in results) else 1)


def _verdict(result: Checked) -> str:
    errors = sum(found.severity == "error" for found in result.problems)
    tally = f"{count(errors, 'error')}, {count(len(result.problems) - errors, 'warning')}"
    return f"{'OK' if result.ok else 'Failed'}: {tally}. Quotes: {result.quotes}."


def _combined(results: list[Checked]) -> dict[str, object]:
    """The keys of one study's result, summed, with each `file` relative to the working folder."""
    problems = [
        vars(found) | {"file": shown_path(Path(result.study, found.file))}
        for result in results
        for found in result.problems
    ]
    quotes = {name: sum(getattr(result.quotes, name) for result in results) for name in QuoteCounts.__annotations__}
    return {"ok": all(result.ok for result in results), "quotes": quotes, "problems": problems, "studies": results}


def _annotation(result: Checked, found: Problem) -> str:
    def data(text: str) -> str:
        return output.harmless(text).replace("%", "%25").replace("\n", "%0A")

    def property_(text: str) -> str:
        return data(text).replace(":", "%3A").replace(",", "%2C")

    path = Path(os.path.abspath(Path(result.study, found.file)))
    repository = find_repository(path.parent)
    file = repository.relative(path) if repository else shown_path(path)
    message = data(f"{found.message} {found.remedy}")
    return f"::{found.severity} file={property_(file)},line={found.line},title={found.code}::{message}"
