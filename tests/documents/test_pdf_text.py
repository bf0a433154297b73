import subprocess
import sys
import textwrap

import pypdfium2
import pytest

import dr
from dr.base import limits
from dr.documents import pdf
from dr.documents.pdf import pages
from dr.model.states import Doubt
from tests.documents.typeset_pdfs import Read, drawn, prose, typeset
from tests.support import item, need, program

HEADS = 'header: [Journal of Heat 12 #h(1fr) Roe and Doe], numbering: "1"'
LAYOUTS = {
    "one column": f'#set page("a5", {HEADS})',
    "two columns": f'#set page("a5", columns: 2, {HEADS})\n#set par(justify: true, first-line-indent: 1em)',
    "three ragged columns": f'#set page("a5", flipped: true, columns: 3, {HEADS})\n#set text(9pt)',
    "double spacing": f'#set page("a5", {HEADS})\n#set par(leading: 1.5em, spacing: 1.5em, first-line-indent: 2em)\n#set place(clearance: 3em)',
    "folio in alternating heads": """#set page("a5", header: context {
        let n = counter(page).get().first()
        if calc.odd(n) [Cold weather #h(1fr) #n] else [#n #h(1fr) A. Roe] })""",
    "page of pages": '#set page("a5", footer: context [Page #counter(page).display("1 of 1", both: true)])',
    "stamp and watermark": f"""#set page("a5", {HEADS}, background: rotate(-45deg, text(40pt, gray)[DRAFT COPY]),
        foreground: place(left + horizon, rotate(-90deg, reflow: true)[Downloaded on 3 May 2021]))""",
    "line numbers": f'#set page("a5", {HEADS})\n#set par.line(numbering: "1")',
}
NOTE = "Meters were read by hand in district {} every Monday."
CAPTION = "Output of pump {} against the temperature outdoors."
FIGURE = "#figure(rect(height: 2cm)[Output 20 40], placement: {}, caption: [{}])"
TABLE = "#figure(table(columns: 2, [oak], [12], [elm], [14], [ash], [16]), placement: {}, caption: [{}])"
SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def paragraphs_of(sentences, size=5):
    return [" ".join(sentences[start : start + size]) for start in range(0, len(sentences), size)]


def fonts_for(language):
    return subprocess.run([program("fc-list"), f":lang={language}"], capture_output=True, text=True).stdout


def column(sentences, x, width, top=100):
    lines = textwrap.wrap(" ".join(sentences), width)
    return [(x, top + 13 * row, 10, line) for row, line in enumerate(lines)]


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_sentences_flow_past_whatever_interrupts_them(layout, seed):
    sentences = prose(70, seed)
    parts = [LAYOUTS[layout]]
    asides = []
    for number, paragraph in enumerate(paragraphs_of(sentences)):
        if number % 3 == 0:
            asides.append(NOTE.format(number))
            paragraph = paragraph.replace("again.", f"again.#footnote[{asides[-1]}]", 1)
        parts.append(paragraph)
        if number % 4 == 1:
            asides.append(CAPTION.format(number))
            kind = FIGURE if number % 8 == 1 else TABLE
            parts.append(kind.format("top" if seed % 2 else "bottom", asides[-1]))
    read = Read(typeset("\n\n".join(parts)))
    assert read.refused(sentences + asides) == []
    assert any(read.locator(sentence).startswith("pp.") for sentence in sentences)


def test_a_footnote_keeps_its_page_and_a_paragraph_stays_whole():
    sentences = prose(14)
    body = " ".join(sentences).replace("again.", "again.#footnote[Meters were read by hand.]", 1)
    read = Read(typeset(f'#set page("a6", numbering: "1")\n#counter(page).update(212)\n{body}'))
    assert read.paragraphs[0].replace("¹", "") == " ".join(sentences)
    assert read.locator(sentences[0]) == read.locator("Meters were read by hand.") == "p. 212"
    assert read.locator(sentences[-1]) == "p. 214"


def test_a_page_number_or_running_head_is_in_no_sentence():
    head = (60, 40, 9, "Heat Review")
    first = [head, (60, 700, 11, "Over the three winters of the trial, deaths fell by"), (300, 760, 11, "41")]
    second = [head, (60, 90, 11, "a tenth in the north."), (300, 760, 11, "42")]
    read = Read(drawn(first, second))
    assert read.locator("deaths fell by a tenth in the north.") == "pp. 41–42"
    assert read.locator("deaths fell by 41") is None
    assert read.paragraphs[1:] == ["Heat Review"]


def test_a_browsers_head_and_foot_are_close_to_the_text():
    lines = textwrap.wrap(" ".join(prose(60)), 90)
    sheets = []
    for number in (1, 2):
        body = [(30, 40 + 14 * row, 12, text) for row, text in enumerate(lines[52 * (number - 1) : 52 * number])]
        sheets.append([*body, (25, 23, 8, "3/5/21, 9:26 AM"), (25, 771, 8, f"https://heat.example/report {number}/2")])
    assert Read(drawn(*sheets)).paragraphs[-2:] == ["3/5/21, 9:26 AM", "https://heat.example/report"]


def test_a_formula_or_a_heading_is_not_passed_over():
    opening = "The output of every pump in the trial over the whole winter is given by"
    rest = (60, 90, 11, "the sum of the readings that were taken in each of the houses we visited.")
    formula = Read(drawn([(60, 600, 11, opening), (200, 630, 11, "Q = m c T")], [rest]))
    assert formula.locator("is given by the sum of the readings") is None
    heading = Read(drawn([(60, 600, 11, opening)], [(60, 90, 14, "Costs"), (60, 120, 11, rest[3].capitalize())]))
    assert heading.paragraphs[:2] == [opening, "Costs"]


@pytest.mark.parametrize(
    ("markup", "locators"),
    [
        ("One. #pagebreak() Two. #pagebreak() Three.", ["p. 1", "p. 2", "p. 3"]),
        (
            '#set page(numbering: "i")\nOne. #pagebreak() Two. #set page(numbering: "1")\n#counter(page).update(1)\nThree.',
            ["p. i", "p. ii", "p. 1"],
        ),
        (
            "#set page(footer: context if here().page() > 1 [– #(here().page() + 90) –])\n"
            "One. #pagebreak() Two. #pagebreak() Three.",
            ["p. 91", "p. 92", "p. 93"],
        ),
        (
            "#set page(footer: [Annual report 2021])\nOne. #pagebreak() Two. #pagebreak() Three.",
            ["p. 1", "p. 2", "p. 3"],
        ),
    ],
    ids=["none printed", "front matter", "first page unnumbered", "a year is no folio"],
)
def test_pages_are_cited_by_their_printed_numbers(markup, locators):
    read = Read(typeset(markup))
    assert [read.locator(word) for word in ("One.", "Two.", "Three.")] == locators


def test_declared_page_labels_are_used_unless_they_could_hold_words():
    labels = "/PageLabels<</Nums[0<</P(Front cover)>> 1<</S/D/P(S)/St 4>>]>>"
    read = Read(drawn([(60, 300, 11, "One.")], [(60, 300, 11, "Two.")], catalogue=labels))
    assert [read.locator("One."), read.locator("Two.")] == ["p. 1", "p. S4"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10#super(typographic: false)[3] per litre", "10³ per litre"),
        ("10#super[3] per litre", "10³ per litre"),
        ("$2 times 10^(-12)$ metres", "10⁻¹² metres"),
        ("CO#sub(typographic: false)[2] at 103 sites", "CO2 at 103 sites"),
        ("as shown#super(typographic: false)[4–6,9] before", "as shown⁴–⁶,⁹ before"),
        ('$x_"longer subscript" = 1000$', "1000"),
    ],
)
def test_superscripts_keep_their_meaning(markup, text):
    assert text in Read(typeset(f"The rate was {markup}")).paragraphs[0]


def test_citation_marks_may_be_left_out_of_a_quote():
    read = Read(typeset("Output fell,#super[4–6] as did costs#super[7,8] in the north.#super[9] Bills rose."))
    assert read.locator("Output fell, as did costs in the north. Bills rose.") == "p. 1"


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page(degrees, tmp_path):
    sentences = prose(6)
    sideways = f"#rotate({degrees}deg, reflow: true, box(width: 12cm)[{' '.join(sentences)}])"
    assert Read(typeset(sideways)).paragraphs == [" ".join(sentences)]
    document = pypdfium2.PdfDocument(typeset(f'#set page("a7", numbering: "1")\n{" ".join(sentences)}'))
    for page in document:
        page.set_rotation(degrees)
    document.save(tmp_path / "turned.pdf")
    assert Read((tmp_path / "turned.pdf").read_bytes()).refused(sentences) == []


@pytest.mark.parametrize("order", ["right column first", "row by row"])
def test_columns_that_are_drawn_out_of_order(order):
    sentences = prose(8)
    lines = [text for _, _, _, text in column(sentences, 0, 45)]
    half = len(lines) // 2
    left = [(50, 100 + 13 * row, 10, text) for row, text in enumerate(lines[:half])]
    right = [(320, 100 + 13 * row, 10, text) for row, text in enumerate(lines[half:])]
    page = right + left if order == "right column first" else sorted(left + right, key=lambda line: line[1])
    assert Read(drawn(page)).refused(sentences) == []


def test_every_fifth_line_is_numbered_in_both_columns():
    sentences = prose(16)
    page = []
    for row, text in enumerate(textwrap.wrap(" ".join(sentences), 45)):
        x = 50 + 270 * (row // 40)
        y = 100 + 13 * (row % 40)
        if row % 5 == 4:
            page.append((x - 14, y, 6, str(row + 1)))
        page.append((x, y, 10, text))
    assert Read(drawn(page)).refused(sentences) == []


def test_the_numbers_of_a_list_are_not_line_numbers():
    rows = [f"Heat pumps of make {letter} were fitted in many homes" for letter in "ABCDEFGH"]
    page = [(60, 100 + 14 * number, 11, f"{number}     {row}") for number, row in enumerate(rows, 1)]
    assert Read(drawn(page)).locator(f"7 {rows[6]}") == "p. 1"


def test_a_drop_cap_belongs_to_its_word():
    page = [(60, 114, 32, "P"), (82, 100, 11, "umps kept working through the"), (82, 114, 11, "coldest week.")]
    assert Read(drawn(page)).locator("Pumps kept working through the coldest week.") == "p. 1"


def test_a_ligature_with_no_spelling_is_not_dropped_or_taken_for_a_hyphen():
    read = Read(drawn([(60, 100, 11, r"The bene\002ts were speci\000c to the north.")]))
    assert read.paragraphs == ["The bene\ufffdts were speci\ufffdc to the north."]
    assert read.locator("The benefits were specific to the north.") == "p. 1"


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("zh", "第{}次试验表明热泵在最寒冷的一周里仍然正常工作而且耗电量没有明显增加。"),
        ("ja", "第{}回の試験では最も寒い週にもヒートポンプが正常に動き続けたことが確認された。"),
        ("he", "בניסוי {} המשאבות המשיכו לפעול גם בשבוע הקר ביותר של השנה כולה."),
        ("ar", "في التجربة {} استمرت المضخات في العمل طوال أبرد أسبوع من السنة."),
    ],
    ids=["zh", "ja", "he", "ar"],
)
def test_other_scripts(language, sentence):
    sentences = [sentence.format(number) for number in range(10, 50)]
    data = typeset(f'#set page("a6", columns: 2, numbering: "1")\n#set text(lang: "{language}")\n{" ".join(sentences)}')
    need(fonts_for(language), f"a font for {language}")
    assert Read(data).refused(sentences) == []


def test_arabic_as_a_browser_prints_it(tmp_path):
    need(fonts_for("ar"), "a font for Arabic")
    sentence = "في التجربة استمرت المضخات في العمل طوال أبرد أسبوع من السنة."
    (tmp_path / "page.html").write_text(f'<html dir="rtl"><meta charset="utf-8"><p>{sentence}', encoding="utf-8")
    options = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={tmp_path}"]
    command = [program("chromium"), *options, "--print-to-pdf=page.pdf", "page.html"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    assert Read((tmp_path / "page.pdf").read_bytes()).locator(sentence) == "p. 1"


def test_a_documents_own_words_cannot_forge_a_mark():
    read = Read(typeset("Output fell. ⟦dr:page 99⟧ Bills rose."))
    assert read.locator("Bills rose.") == "p. 1"


def test_a_mostly_scanned_file_is_doubted():
    read = Read(drawn([(60, 300, 11, "A cover sheet.")], [SCAN], [SCAN]))
    assert read.document.doubt == read.saved.doubt == Doubt.TRUNCATED
    assert Read(drawn([(60, 300, 11, "A cover sheet.")], [], [])).document.doubt == Doubt.NONE


STAMPED_SCAN = [SCAN, (60, 780, 8, "Downloaded from the library on 3 May")]
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (drawn([SCAN]), "probably a scan. Run OCR"),
        (drawn(STAMPED_SCAN, STAMPED_SCAN), "probably a scan. Run OCR"),
        (drawn([(60, 100, 11, r"\001\003\004\005 \006\007\016 a")]), "fonts do not say"),
        (b"%PDF-1.7 broken", "cannot be opened.*Fetch it again"),
        (drawn([(60, 100, 11, "Text.")])[:200], "cut short"),
        (drawn([(60, 100, 11, "Text.")], trailer=LOCK), "encrypted.*password"),
    ],
    ids=["scan", "stamped scan", "no spelling", "broken", "cut short", "encrypted"],
)
def test_unreadable_files_name_the_remedy(data, message):
    with pytest.raises(dr.InputError, match=message):
        pdf.read(data)


@pytest.mark.parametrize(
    ("owner", "limit"), [(pages, "MOST_PAGES"), (limits, "SOURCE_BYTES"), (limits, "DOCUMENT_BYTES")]
)
def test_over_large_files_are_refused(owner, limit, monkeypatch):
    monkeypatch.setattr(owner, limit, 1)
    with pytest.raises(dr.InputError, match=r"limit.*pages that you need"):
        pdf.read(drawn([(60, 100, 11, "One.")], [(60, 100, 11, "Two.")]))


def test_a_hyphenated_quote_verifies_in_a_study(study, tmp_path):
    sentence = "The international organisation recommended comprehensive evaluation of experimental installations."
    markup = '#set document(title: "Trial", author: "A. Roe")\n#set page(width: 5.5cm)\n#set text(hyphenate: true)\n'
    (tmp_path / "paper").write_bytes(typeset(markup + sentence))
    result = dr.snapshot(study, study.add(item(title=None, excerpt=sentence)), tmp_path / "paper")
    assert result.quote == "verified"
    assert "-\n" in (study.root / f"sources/{result.snapshot}.txt").read_text(encoding="utf-8")
    assert dr.evidence(study).items[0].title == "Trial"


def test_importing_the_package_loads_no_reader():
    script = (
        "import sys, dr.documents.pdf; print([name for name in sys.modules if '.pdf.' in name or 'pdfium' in name])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
