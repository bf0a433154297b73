"""Where lines and pages end in Word and PDF."""

import io
import re

import docx

import dr
from tests.report.decided import pdf_pages
from tests.support import item


def pages_of(study):
    return [" ".join(page.split()) for page in pdf_pages(dr.render(study, format="pdf").content)]


def test_a_heading_and_its_one_line_do_not_end_a_page(study):
    rows = "| a | b |\n" * 12
    parts = (
        "Filler {own}.\n\n" * n + f"## Part{n}\n\nSee below {{own}}.\n\n| Table{n} | B |\n|-|-|\n{rows}"
        for n in range(9)
    )
    study.write("findings/summary.md", "\n".join(parts))
    for page in pages_of(study):
        assert re.findall(r"Part(\d)", page) == re.findall(r"Table(\d)", page)
    document = docx.Document(io.BytesIO(dr.render(study, format="docx").content))
    leading = [paragraph for paragraph in document.paragraphs if paragraph.text.startswith("See below")]
    assert [paragraph.style.paragraph_format.keep_with_next for paragraph in leading] == [True] * 9


def test_a_quote_stays_with_all_its_details(study):
    study.record(
        *(item(f"s{n}", excerpt=f"Quote{n} is here.", note="A line.\n" * (n % 5) + f"End{n}") for n in range(40))
    )
    for page in pages_of(study)[1:]:
        assert re.findall(r"Quote(\d+)", page) == re.findall(r"End(\d+)", page)


def test_a_figure_stays_on_the_line_of_its_unit(study):
    study.write("findings/summary.md", " ".join(f"{'i' * (n % 7)} 0.{n} MB" for n in range(300)) + " {own}.")
    text = "".join(pdf_pages(dr.render(study, format="pdf").content))
    assert text.count("MB") == 300 and not re.search(r"\nMB", text)
