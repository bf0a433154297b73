import click

import dr
from dr.cli import options, output


@click.command("import")
@click.argument("file", type=click.Path(allow_dash=True))
@click.option(
    "--subquestion",
    "-s",
    required=True,
    metavar="ID",
    shell_complete=options.subquestion_ids,
    help="The sub-question that gets the leads.",
)
@options.plan
@options.commit
def command(file: str, subquestion: str, study: str | None, commit: bool) -> None:
    """Import references, or a report's links, as leads.

    Reads RIS, BibTeX, CSL-JSON, PubMed nbib, the CSV of Zotero, Scopus, Embase and PubMed, and Markdown. A lead
    shows in the fetch list, and does not count until evidence from its source is recorded.
    """
    output.finish(dr.import_leads(study, options.standard_input() if file == "-" else file, subquestion, commit=commit))
