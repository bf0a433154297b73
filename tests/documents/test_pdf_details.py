import pytest

from dr.documents import pdf
from tests.documents.typeset_pdfs import drawn, prose, typeset

TITLE = "Heat pumps in the coldest week of the year"
BODY = " ".join(prose(10))
PEOPLE = ("Ann Roe", "Bo van Dam", "Céline J. Doe")
FRONT = [
    (60, 100, 18, TITLE),
    (60, 130, 11, "Ann Roe and Bo van Dam"),
    *[(60, 200 + 30 * row, 10, text) for row, text in enumerate(prose(4))],
]
PLAIN = [(60, 300, 11, "Output stayed level.")]
DOI = "10.4321/heat.2021.17"


def paper(byline, above=""):
    return pdf.read(typeset(f"{above}\n\n#align(center)[#text(18pt)[{TITLE}#super[\\*]]\n\n{byline}]\n\n{BODY}"))


def xmp(title, **fields):
    properties = "".join(f"<prism:{name}>{value}</prism:{name}>" for name, value in fields.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"'
        ' xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/">'
        f"<dc:title><rdf:Alt><rdf:li>{title}</rdf:li></rdf:Alt></dc:title>{properties}"
        "</rdf:Description></rdf:RDF></x:xmpmeta>"
    )


@pytest.mark.parametrize(
    "byline",
    [
        "Ann Roe, Bo van Dam and Céline J. Doe",
        "Ann Roe#super[1,2], Bo van Dam#super[2]\\*, Céline J. Doe#super[3] \\ #super[1]University of Examples",
        "Ann Roe#super[a], Bo van Dam#super[a,b], and Céline J. Doe#super[c]",
        "Ann Roe, Bo van Dam, Céline \\ J. Doe",
        "Ann Roe, Bo van Dam, Céline J. \\ Doe",
        "Ann Roe #h(2em) Bo van Dam #h(2em) Céline J. Doe \\ Northern Lights #h(2em) Blue Fjord",
        "#grid(columns: 3, gutter: 2em, [Ann Roe \\ Oslo Tech], [Bo van Dam \\ Blue Fjord], [Céline J. Doe \\ Oslo])",
        "#text(14pt)[A field trial]\n\nBy Ann Roe, PhD; Bo van Dam, MD; Céline J. Doe",
        "Ann Roe \\ Bo van Dam \\ Céline J. Doe",
    ],
)
def test_the_first_page_gives_title_and_authors(byline):
    document = paper(byline)
    assert (document.title, document.authors) == (TITLE, PEOPLE)


@pytest.mark.parametrize(
    "byline", ["Department of Energy", "March 2021", "Technical Report", "Ann Roe, Bo van Dam, x9"]
)
def test_what_is_not_a_whole_list_of_people_gives_no_authors(byline):
    assert paper(byline).authors == ()


@pytest.mark.parametrize("masthead", ["Journal of Heat", "Research Article"])
def test_a_masthead_is_not_the_title(masthead):
    assert paper("Ann Roe", above=f"#text(24pt)[{masthead}]").title == TITLE


@pytest.mark.parametrize("markup", ["{0}", "= Introduction\n{0}", "= 3 Costs\n{0}", "= Costs\n{0}\n= Noise\n{0}"])
def test_a_heading_is_not_the_title(markup):
    assert pdf.read(typeset(markup.format(BODY))).title == ""


@pytest.mark.parametrize("title", ["Microsoft Word - x.doc", "untitled", "paper_v3", "Slide 1", "heat-1234 1..9"])
@pytest.mark.parametrize("author", ["jsmith", "Windows User", "Tom Typist"])
def test_leftover_metadata_gives_way_to_the_page(title, author):
    information = f"/Title({title})/Author({author})/CreationDate(D:20200806095125Z)"
    document = pdf.read(drawn(FRONT, information=information))
    assert (document.title, document.authors, document.published) == (TITLE, PEOPLE[:2], "")
    bare = pdf.read(drawn(PLAIN, information=information))
    assert (bare.title, bare.authors) == ("", ())


@pytest.mark.parametrize(
    ("author", "page", "authors"),
    [
        ("Ann Roe", FRONT, PEOPLE[:2]),
        ("Ann Roe, Bo van Dam", PLAIN, PEOPLE[:2]),
        ("Roe, Ann; van Dam, Bo", PLAIN, ("Roe, Ann", "van Dam, Bo")),
        ("Office of Rail and Road", PLAIN, ("Office of Rail and Road",)),
    ],
)
def test_stated_authors(author, page, authors):
    assert pdf.read(drawn(page, information=f"/Title({TITLE})/Author({author})")).authors == authors


def test_a_publishers_metadata():
    fields = {"publicationName": "Heat", "volume": "12", "number": "3", "startingPage": "41", "endingPage": "49"}
    document = pdf.read(drawn(FRONT, metadata=xmp(TITLE, doi=DOI, coverDate="2021-05-03", **fields)))
    assert (document.doi, document.published, document.journal) == (DOI, "2021-05-03", "Heat")
    assert (document.volume, document.issue, document.pages) == ("12", "3", "41-49")


@pytest.mark.parametrize(
    "metadata",
    [
        xmp("Another paper, whose figure was placed in this one", doi=DOI, volume="12"),
        xmp(TITLE, doi="10.1145/nnnnnnn.nnnnnnn", volume="1"),
        xmp(TITLE, doi="10.1145/1122445.1122456", volume="1"),
        f'<!DOCTYPE x [<!ENTITY own "{DOI}">]>' + xmp(TITLE, doi="&own;", volume="12"),
    ],
    ids=["another work", "placeholder", "sample", "entity"],
)
def test_metadata_that_is_not_the_documents_own(metadata):
    document = pdf.read(drawn(FRONT, metadata=metadata))
    assert (document.doi, document.volume) == ("", "")


def test_a_doi_counts_only_where_it_is_declared():
    foot = (60, 760, 8, f"https://doi.org/{DOI}")
    assert pdf.read(drawn([*FRONT, foot], [*PLAIN, foot])).doi == DOI
    assert pdf.read(drawn([*FRONT, foot], information=f"/Subject(Heat, 2021, doi:{DOI})")).doi == DOI
    assert pdf.read(drawn(FRONT, information=f"/doi({DOI})")).doi == DOI
    assert pdf.read(drawn([*FRONT, foot], PLAIN)).doi == ""
    cited = (60, 500, 10, f"We reply to the trial at doi:{DOI} here.")
    assert pdf.read(drawn([*FRONT, cited], information=f"/Subject(A reply to doi:{DOI})")).doi == ""
