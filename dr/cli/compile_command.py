import sys
from pathlib import Path

import click

import dr
from dr.api.compiling import FORMATS, Compiled
from dr.base.errors import DrError
from dr.base.text import percent
from dr.cli import options, output


@click.command("compile")
@click.option(
    "--out",
    type=click.Path(allow_dash=True),
    help="Where to write; - is standard output. Default: report.md in the study. With --all, a folder.",
)
@click.option("--format", "form", type=click.Choice(FORMATS), help="Default: by the extension of --out, else md.")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if the report is stale.")
@click.option("--commit", is_flag=True, help="Commit the report, and refresh `done`.")
@click.option(
    "--at", metavar="REV", help="Rebuild the report of a git revision. Goes to standard output unless --out is given."
)
@options.all_studies
@options.plan
def command(
    out: str | None, form: str | None, check: bool, commit: bool, at: str | None, all_studies: bool, study: str | None
) -> None:
    """Compile the report as Markdown, HTML, Word or PDF."""
    if out == "-" or (at is not None and out is None and not check):
        if check or commit or all_studies:
            raise click.UsageError("--check, --commit and --all work on files, not on standard output.")
        _print(study, form or "md", at)
    elif all_studies and out is not None:
        if check or commit or at is not None:
            raise click.UsageError("With --all, --out cannot go with --check, --commit or --at.")
        for result in dr.compile_site(
            [plan for plan in options.studies(study, True) if plan], Path(out), format=form or "md"
        ):
            output.finish(result, _outcome(result, check))
    else:
        statuses = [
            _compile(plan, out, form, check, commit, at, all_studies) for plan in options.studies(study, all_studies)
        ]
        sys.exit(max(statuses, default=0))


def _print(study: str | None, form: str, at: str | None) -> None:
    if form in ("docx", "pdf") and sys.stdout.isatty():
        raise click.UsageError(f"A {form} file cannot be shown on a terminal. Give --out FILE.")
    rendered = dr.render(study, format=form, at=at)
    output.write(output.harmless_if_watched(rendered.content) if form in ("md", "html") else rendered.content)
    output.warn(rendered.warnings)


def _compile(
    plan: str | None, out: str | None, form: str | None, check: bool, commit: bool, at: str | None, go_on: bool
) -> int:
    try:
        result = dr.compile_report(plan, out=out, format=form, at=at, check=check, commit=commit)
    except DrError as error:
        if not go_on:
            raise
        output.say(f"Error in {plan}: {error}")
        return error.exit_code
    output.finish(result, _outcome(result, check))
    return int((check and result.changed) or result.commit_error is not None)


def _outcome(result: Compiled, check: bool) -> str:
    if check:
        return f"{result.path} is " + ("stale. Run `dr compile`." if result.changed else "current.")
    state = f"coverage {percent(result.overall_coverage)}" + ("" if result.done else ", a partial report")
    committed = f" Committed {result.commit[:10]}." if result.commit else ""
    return f"{'Wrote' if result.changed else 'Unchanged:'} {result.path} ({state}).{committed}"
