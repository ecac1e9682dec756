import docx
import pytest

from tests.reading.samples import documents, epub_of, odt_of, read, save, texts, zip_of
from wsi_core.errors import UnreadableFile


def test_docx(tmp_path):
    written = docx.Document()
    written.core_properties.title = "Rivers"
    written.add_paragraph("The b").add_run("ank\tof the café.").bold = True
    written.add_table(1, 1).cell(0, 0).text = "In a table."
    written.add_paragraph("The end.")
    written.save(tmp_path / "a.docx")
    (document,) = documents(tmp_path / "a.docx")
    assert document.text == "The bank of the café.\nIn a table.\nThe end."
    assert document.meta["title"] == "Rivers"


def test_docx_with_moved_text_and_note_marks(tmp_path):
    run = "<w:r><w:rPr>{}</w:rPr><w:t>{}</w:t></w:r>".format
    up = '<w:vertAlign w:val="superscript"/>'
    moved = run("", "Mill")
    body = (
        f"<w:moveFrom>{moved}</w:moveFrom>{run('', 'The 19')}{run(up, 'th')}{run('', ' ')}"
        f"<w:moveTo>{moved}</w:moveTo>{run(up, '1')}" + run('<w:rStyle w:val="Mark"/>', "2")
    )
    style = f'<w:style w:styleId="Mark"><w:rPr>{up}</w:rPr></w:style>'
    parts = {"document": f"<w:p>{body}</w:p>", "styles": style, "comments": "<w:comment/>"}
    content = {f"word/{name}.xml": f'<a xmlns:w="urn:w">{xml}</a>' for name, xml in parts.items()}
    text, losses = read(save(tmp_path / "a.docx", zip_of(content)))
    assert (text, losses) == ("The 19th Mill¹²", ["Comments in the margin were left out."])


def test_odt(tmp_path):
    style = """<style:style style:name="Up">
    <style:text-properties style:text-position="super 58%"/></style:style>"""
    body = (
        "<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>"
        "<text:h>Café</text:h><text:p>The<text:s/>mill<text:note><text:note-citation>1"
        "</text:note-citation><text:note-body><text:p>A note.</text:p></text:note-body></text:note>"
        "<office:annotation><text:p>Why?</text:p></office:annotation> turns<text:span "
        'text:style-name="Up">2</text:span>.</text:p>'
    )
    text, losses = read(save(tmp_path / "a.odt", odt_of(body, style)))
    assert text == "Café\nThe mill turns².\nA note."
    assert losses == ["Comments in the margin were left out."]


@pytest.mark.parametrize("name", ["a.rtf", "a.doc"])
def test_rtf(tmp_path, name):
    link = r'{\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt{\ul the road}}}'
    content = (
        r"{\rtf1\ansi\ansicpg1251{\info{\title Mills}}{\header Head}\'e4\'e0 caf\u233?"
        rf" mill{{\super 1}}{{\footnote A {{\i note}}.}} by {link} {{\deleted not }}or {link}.\par "
        r"left\cell right\cell\row \u-10179?\u-8704?}"
    )
    (document,) = documents(save(tmp_path / name, content))
    assert document.text == "да café mill¹ by the road or the road.\nleft\nright\n😀\nA note."
    assert document.meta["title"] == "Mills"
    with pytest.raises(UnreadableFile, match="cut short"):
        texts(save(tmp_path / name, content[:-9]))


def test_epub(tmp_path):
    sections = ["<h1>One</h1><p>The café<sup>1</sup>.</p>", "", "<p>Two</p>"]
    path = save(tmp_path / "a.epub", epub_of(sections, "<title>Mills</title><date>2015</date>"))
    (book,) = documents(path)
    assert book.text == "One\nThe café¹.\nTwo"
    assert book.meta == {"file": "a.epub", "title": "Mills"}
    assert "lacks 1 of its 3 sections" in read(path)[1][0]


def test_a_protected_epub_is_refused(tmp_path):
    lock = {"META-INF/encryption.xml": '<a><CipherReference URI="book/text/part%200.xhtml"/></a>'}
    with pytest.raises(UnreadableFile, match="DRM"):
        texts(save(tmp_path / "a.epub", epub_of(["<p>x</p>"], others=lock)))


@pytest.mark.parametrize("name", ["a.odt", "a.epub", "a.rtf", "a.srt"])
@pytest.mark.parametrize("content", [b"not what it says", zip_of({"a": "b"})], ids=["text", "zip"])
def test_another_kind_of_file_is_refused(tmp_path, name, content):
    with pytest.raises(UnreadableFile):
        texts(save(tmp_path / name, content))
