import sys
from typing import Any

import click

import dr
from dr.cli import options, output
from dr.model.item import AXES
from dr.model.states import Stance


@click.command("add")
@click.option(
    "--subquestion",
    "-s",
    "subquestion_id",
    required=True,
    metavar="ID",
    shell_complete=options.subquestion_ids,
    help="The sub-question that it speaks to.",
)
@click.option("--url", help="An http(s) address, a DOI, arXiv:, PMID:, isbn:, urn: or file:.")
@click.option("--title", help="The source's title.")
@click.option("--excerpt", help="A verbatim quote, unless --paraphrase is given.")
@click.option("--paraphrase", is_flag=True, default=None, help="The excerpt is in your own words.")
@click.option("--source-file", type=click.Path(), help="The source as fetched: text, HTML or PDF.")
@click.option("--snapshot", metavar="NAME", help="A source that is already saved under sources/.")
@click.option("--relevance", metavar="NUMBER", help="From 0 to 1.")
@click.option("--score", "scores", multiple=True, metavar="AXIS=NUMBER", help=f"Repeat for any of {', '.join(AXES)}.")
@click.option("--stance", type=click.Choice(Stance.words()), help="Its side on the claim.")
@click.option("--claim", help="What the stance is towards. Default: the sub-question.")
@click.option("--contradicts", multiple=True, metavar="ID|URL", help="Evidence that it disagrees with.")
@click.option("--author", "authors", multiple=True, help="Repeat for each author.")
@click.option("--published", metavar="DATE", help="When the source was published.")
@click.option("--doi", help="The source's DOI.")
@click.option("--fetched-at", metavar="DATE", help="Default: now.")
@click.option("--note", help="Your own remark.")
@click.option("--lead", "status", flag_value="lead", default=None, help="Found, but not yet read.")
@click.option("--query", help="A search to log.")
@click.option("--round", "number", type=int, help="Default: the latest round.")
@options.plan
@options.commit
def command(number: int | None, study: str | None, commit: bool, **fields: Any) -> None:
    """Record one item of evidence in the latest round."""
    fields |= {name: list(fields[name]) for name in ("authors", "contradicts")} | {"scores": ";".join(fields["scores"])}
    result = dr.add(study, fields, round=number, commit=commit)
    output.finish(result)
    sys.exit(1 if result.refused else 0)
