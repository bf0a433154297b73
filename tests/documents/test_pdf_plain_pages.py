"""Pages as simple programs draw them: one size, no space around heads, and text that is not shown."""

import textwrap

import pytest

from tests.documents.typeset_pdfs import Read, drawn, prose, typeset

BOAST = "BT /F 10 Tf 72 100 Td (Our pump is the best.) Tj ET"
TITLE = "Sediment and flow in the lower catchment"


def rows(*texts, top=60):
    return [(72, top + 14 * number, 11, text) for number, text in enumerate(texts) if text]


def body(count=12):
    return textwrap.wrap(" ".join(prose(count)), 80)


def hidden(read):
    return [read.saved.text[start:end] for start, end in read.saved.hidden]


def test_a_head_and_a_number_set_close_to_the_text_stay_out_of_it():
    lines = body(40)
    starts = range(0, len(lines), 20)
    read = Read(drawn(*(rows("Pump Letters", *lines[at : at + 20], str(41 + at // 20)) for at in starts)))
    assert read.refused(prose(40)) == []
    assert read.locator(prose(40)[0]) == "p. 41"


def test_a_figure_that_ends_a_page_stays_in_the_text():
    read = Read(drawn(rows(*body(), "The number of homes was", "120"), rows(*body(5), "The number that left was", "7")))
    assert read.refused(["The number of homes was 120", "The number that left was 7"]) == []


def test_a_footnote_whose_number_is_level_with_it_can_be_quoted():
    mark = "BT /F 11 Tf 72 300 Td (The gauge failed.) Tj /F 7 Tf 4 Ts (1) Tj 0 Ts ET"
    read = Read(drawn([*rows(*body(6)), mark, (72, 700, 9, "1The crew replaced it."), (72, 720, 9, "5Gbps is fast.")]))
    assert read.refused(["The crew replaced it.", "5Gbps is fast."]) == []


@pytest.mark.parametrize("paint", ["1 g", "3 Tr", "0.99 0.99 0.99 rg", "1 g 0 0 612 792 re f"])
def test_text_that_is_not_shown_is_marked(paint):
    assert hidden(Read(drawn([f"q {paint} {BOAST} Q", *rows(*body())]))) == ["Our pump is the best."]


@pytest.mark.parametrize("paint", ["0.2 g 60 90 200 30 re f 1 g", "0.6 g", "1 g 1 Tr"])
def test_text_that_shows_against_its_ground_is_not(paint):
    assert hidden(Read(drawn([f"q {paint} {BOAST} Q", *rows(*body())]))) == []


def test_the_text_of_a_scan_is_not_hidden():
    scan = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"
    assert hidden(Read(drawn([scan, "3 Tr", *rows(*body())]))) == []


def test_only_the_unseen_words_of_a_line_are_marked():
    line = "BT /F 10 Tf 72 700 Td (The pump is ) Tj 1 g (very ) Tj 0 g (quiet.) Tj ET"
    assert hidden(Read(drawn([line]))) == ["very"]


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        (["Ann Roe and Jo Doe"], ("Ann Roe", "Jo Doe")),
        (["Prepared by Dr. Ann Roe and Prof. Jo Doe"], ("Ann Roe", "Jo Doe")),
        (["Ann Roe, Northfield University, San Diego", "Jo Doe, River Institute"], ("Ann Roe", "Jo Doe")),
        (["Ann Roe, Northfield University; Jo Doe, River Institute"], ("Ann Roe", "Jo Doe")),
        (["By Ann Roe"], ("Ann Roe",)),
        (["Ann Roe, Northfield University", "Jo Doe, River Institute"], ("Ann Roe", "Jo Doe")),
    ],
)
def test_a_title_at_the_size_of_the_text_is_known_by_its_byline(byline, authors):
    document = Read(drawn(rows(TITLE, *byline, "", *body()))).document
    assert (document.title, document.authors) == (TITLE, authors)


@pytest.mark.parametrize("opening", [[TITLE, "Lake Vista"], [TITLE], ["We thank these colleagues:", "Ann Roe, Jo Doe"]])
def test_a_first_line_with_no_plain_byline_is_no_title(opening):
    document = Read(drawn(rows(*opening, "", *body()))).document
    assert (document.title, document.authors) == ("", ())


@pytest.mark.parametrize(
    "lines",
    [
        ("Ann Roe, Northfield University", "Jo Doe, Acme"),
        ("Sukarno, Ann Roe, River Institute", "Jo Doe, Lake Institute"),
    ],
)
def test_a_byline_that_cannot_be_read_whole_gives_no_authors(lines):
    byline = rows(*lines, "", *body(), top=90)
    assert Read(drawn([(72, 60, 18, TITLE), *byline])).document.authors == ()


@pytest.mark.parametrize("marks", ["a", "*"])
def test_footnotes_marked_by_letters_or_signs_interrupt_nothing(marks):
    sentences = prose(60)
    noted = (
        f"{one} {other}#footnote[The gauge was replaced.]"
        for one, other in zip(sentences[::2], sentences[1::2], strict=True)
    )
    setup = f'#set page(paper: "a6")\n#set footnote(numbering: "{marks}")\n#show footnote.entry: set text(11pt)\n'
    read = Read(typeset(setup + " ".join(list(noted)[:20])))
    assert read.refused([*sentences[:40], "The gauge was replaced."]) == []
