"""Compile several studies into one folder, for an artifact or a web site."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from dr.api.compiling import Compiled, compile_report
from dr.base.resources import template
from dr.base.text import percent
from dr.report.web.tags import tag, text
from dr.store import journal
from dr.store.layout import locate
from dr.workspace.opening import open_study


def compile_site(
    studies: Sequence[str | os.PathLike[str]], out: str | os.PathLike[str], *, format: str = "html"
) -> list[Compiled]:
    """One study's report goes straight into `out`. Several get a folder each, and in HTML an index."""
    roots = [locate(study).root for study in studies]
    top = Path(os.path.commonpath(roots)) if roots else Path()
    name = "index.html" if format == "html" else f"report.{format}"
    # A study that holds the others would otherwise take the index's place.
    folders = [root.relative_to(top.parent if top in roots and len(roots) > 1 else top) for root in roots]
    results = [
        compile_report(study, out=Path(out, folder, name), format=format)
        for study, folder in zip(studies, folders, strict=True)
    ]
    if format == "html" and len(studies) != 1:
        links = []
        for study, folder, result in zip(studies, folders, results, strict=True):
            question, covered = open_study(study).study.plan.question, percent(result.overall_coverage)
            link = tag("a", text(question), href=quote((folder / name).as_posix()))
            links.append(tag("li", f"{link} · {covered} covered"))
        page = template("html/index.html").format(style=template("html/report.css"), links="\n".join(links))
        journal.replace_file(Path(out, name), page.encode())
    return results
