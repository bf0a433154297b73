"""A study's sources as BibTeX, RIS or CSL-JSON. Each source is given as one item that holds its details."""

import re
from typing import Any

from dr.base.text import one_line, visible
from dr.model.evidence import Evidence
from dr.syntax import addresses
from dr.syntax.values import folder_name

_LATEX = {
    **{character: "\\" + character for character in "&%$#_"},
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
# BibTeX would take such a name apart as a person's.
_ORGANISATION = re.compile(
    r"(?i)\b(?:and|for|of|organi[sz]ation|agency|institute|university|association|committee|council|group|team|inc)\b"
)


def _details(source: Evidence) -> dict[str, str]:
    keys = (source.source, source.doi_source)
    details = {
        "title": source.label,
        "url": addresses.link(source.url) if not addresses.local_file(source.url) else "",
        "doi": source.doi or next((key[4:] for key in keys if key.startswith("doi:")), ""),
        "year": "".join(re.findall(r"\b\d{4}\b", source.published)[:1]),
        "fetched": source.fetched_at[:10],
        "abstract": source.abstract,
    }
    details["address"] = "" if details["url"] else source.url
    return {name: one_line(visible(value)) for name, value in details.items()}


def _authors(source: Evidence) -> list[str]:
    return [one_line(visible(author)) for author in source.authors]


def bibtex(sources: list[Evidence]) -> str:
    def latex(text: str) -> str:
        return "".join(_LATEX.get(character, character) for character in text)

    def verbatim(text: str) -> str:
        return re.sub(r"[{}\\]", lambda found: f"%{ord(found[0]):02X}", text)

    entries = []
    for source in sources:
        details = _details(source)
        names = (
            f"{{{latex(name)}}}" if name.count(",") > 1 or _ORGANISATION.search(name) else latex(name)
            for name in _authors(source)
        )
        fields = {
            "title": f"{{{latex(details['title'])}}}",
            "author": " and ".join(names),
            "year": details["year"],
            "doi": verbatim(details["doi"]),
            "url": verbatim(details["url"]),
            "urldate": details["fetched"],
            "howpublished": latex(details["address"]),
            "abstract": latex(details["abstract"]),
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        entries.append(f"@misc{{{folder_name(source.id)},\n{lines}}}\n")
    return "\n".join(entries)


def ris(sources: list[Evidence]) -> str:
    tags = {"TI": "title", "PY": "year", "DO": "doi", "UR": "url", "Y2": "fetched", "AB": "abstract", "N1": "address"}
    lines = []
    for source in sources:
        details = _details(source)
        lines += [
            "TY  - ELEC" if details["url"] and not details["doi"] else "TY  - GEN",
            f"ID  - {folder_name(source.id)}",
        ]
        lines += [f"AU  - {author}" for author in _authors(source)]
        lines += [f"{tag}  - {details[name]}" for tag, name in tags.items() if details[name]]
        lines += ["ER  - ", ""]
    return "\r\n".join(lines)


def csl(sources: list[Evidence]) -> list[dict[str, Any]]:
    def date(text: str) -> dict[str, Any] | None:
        found = re.match(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?![-\d])", text)
        if found:
            return {"date-parts": [[int(part) for part in found.groups() if part]]}
        return {"literal": text} if text else None

    def name(author: str) -> dict[str, str]:
        family, _, given = author.partition(", ")
        return {"family": family, "given": given} if author.count(",") == 1 and given else {"literal": author}

    entries = []
    for source in sources:
        details = _details(source)
        entry = {
            "id": source.id,
            "type": "article" if details["doi"] else "webpage" if details["url"] else "document",
            "title": details["title"],
            "author": list(map(name, _authors(source))),
            "issued": date(source.published),
            "accessed": date(details["fetched"]),
            "DOI": details["doi"],
            "URL": details["url"],
            "abstract": details["abstract"],
            "note": details["address"],
        }
        entries.append({key: value for key, value in entry.items() if value})
    return entries
