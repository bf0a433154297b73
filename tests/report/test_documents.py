"""Word and PDF, read back with other libraries."""

import io
import random
import re
import zipfile

import docx
import lxml.etree
import lxml.html
import pypdfium2
import pytest
import typst

import dr
from tests.support import EXAMPLE, awkward_text, github_html, item, need

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def pdf_text(data):
    return "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))


def word_part(data, name):
    return lxml.etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read(f"word/{name}"))


def letters(text):
    return re.sub(r"[\s\ufffe-]", "", text)


def test_all_formats_agree_on_their_references():
    markdown, html, word, pdf = (dr.render(EXAMPLE, format=format).content for format in ("md", "html", "docx", "pdf"))
    expected = [
        letters(entry.text_content().partition("↩")[0])
        for entry in github_html(markdown.decode()).xpath("//section/ol/li")
    ]
    assert len(expected) == 14
    assert [
        letters(entry.text_content()) for entry in lxml.html.fromstring(html).xpath("//*[@id='references']//li")
    ] == expected
    notes = {
        note.get(f"{W}id"): letters("".join(text.text for text in note.iter(f"{W}t")))
        for note in word_part(word, "footnotes.xml")
    }
    assert [
        notes[mark.get(f"{W}id")] for mark in word_part(word, "document.xml").iter(f"{W}footnoteReference")
    ] == expected
    assert not list(word_part(word, "document.xml").iter(f"{W}numRestart"))
    text = letters(pdf_text(pdf))
    assert all(f"[{number}]{entry}" in text for number, entry in enumerate(expected, 1))


def test_word_has_real_headings_tables_and_links():
    data = dr.render(EXAMPLE, format="docx").content
    document = docx.Document(io.BytesIO(data))
    headings = [paragraph.text for paragraph in document.paragraphs if paragraph.style.name == "Heading 1"]
    assert headings[::5] == ["Executive summary", "References"] and len(document.tables) == 3
    assert "https://peps.python.org/pep-0779/" in {relation.target_ref for relation in document.part.rels.values()}
    assert dr.render(EXAMPLE, format="docx").content == data


def test_pdf_has_an_outline_and_links():
    data = dr.render(EXAMPLE, format="pdf").content
    assert [mark.get_title() for mark in pypdfium2.PdfDocument(data).get_toc()][:3] == [
        "Executive summary",
        "Methodology",
        "Findings",
    ]
    assert b"(https://peps.python.org/pep-0779/)" in data
    assert dr.render(EXAMPLE, format="pdf").content == data


@pytest.mark.parametrize("format", ["docx", "pdf"])
def test_text_stays_text_and_no_file_is_read(study, format):
    rng = random.Random(7)
    texts = [re.sub("[中文😀]", "", awkward_text(rng)) + ' ")#read("plan.json") \\u{41} <w:b/>' for _ in range(12)]
    ids = study.record(*(item(f"s{n}", title=text, excerpt=text) for n, text in enumerate(texts))).ids
    study.write(
        "findings/sq-001.md",
        f"## Head *a [@{ids[5]}]*\n\n![pic](../plan.json) **b**\n\n3. c\n\n| d [@{ids[7]}] |\n|---|\n| e |\n\n***\n\n```\nf\n```",
    )
    data = dr.render(study, format=format).content
    shown = pdf_text(data) if format == "pdf" else "".join(word_part(data, "document.xml").itertext())
    assert all(letters(text) in letters(shown) for text in texts) and "target_sources" not in shown


def test_prose_as_deep_as_the_limit_allows_can_be_set(study):
    study.write("findings/sq-001.md", f"{'>' * 15} Deep.\n\n{'- ' * 7} Deeper.")
    assert "Deeper." in pdf_text(dr.render(study, format="pdf").content)


def test_chinese_needs_a_font_and_says_so(tmp_path, monkeypatch):
    dr.plan("热泵在寒冷地区是否有效？", out=".", commit=False)
    assert "执行摘要" in "".join(word_part(dr.render(format="docx").content, "document.xml").itertext())
    with monkeypatch.context() as patch:
        patch.setenv("DR_FONT_PATH", str(tmp_path))
        with pytest.raises(dr.InputError, match="no font here can show it"):
            dr.render(format="pdf")
    need(any("CJK" in family for family in typst.Fonts().families()), "A Chinese font")
    data = dr.render(format="pdf").content
    assert "执行摘要" in pdf_text(data) and b"CJK" in data
