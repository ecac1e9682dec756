import docx
import pytest

from tests.reading.samples import documents, pdf_of, save, texts
from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="t1"><teiHeader><fileDesc>
<titleStmt><title>The <hi>River</hi></title><author>Anon</author></titleStmt>
<publicationStmt><p>Licence</p><date>2020</date></publicationStmt>
<sourceDesc><bibl><date when="1850-01-01">then</date></bibl></sourceDesc></fileDesc></teiHeader>
<text type="novel"><body><div><head>One</head><p>The <hi>b</hi>ank of
  <choice><sic>teh</sic><corr>the</corr></choice> ri-
  <lb break="no"/>ver,<lb/>in <date>May</date>.<!-- no --></p><lg><l>A</l><l>B</l></lg></div>
</body></text></TEI>"""


def test_tei(tmp_path):
    found = documents(save(tmp_path / "a.xml", f"<teiCorpus><teiHeader/>{TEI}{TEI}</teiCorpus>"))
    assert found == documents(save(tmp_path / "a.xml", TEI)) * 2
    assert found[0].text == "One\nThe bank of the river, in May.\nA\nB"
    expected = {"title": "The River", "author": "Anon", "year": "1850", "id": "t1", "type": "novel"}
    assert expected.items() <= found[0].meta.items()


def test_other_xml_keeps_attributes_with_their_documents(tmp_path):
    content = """<letters by="Ann"><letter year="1900"><title>Hi</title><body>Dear
    <who>Bo</who>b</body></letter><doc><year>1901</year><text>Next</text></doc></letters>"""
    found = documents(save(tmp_path / "a.xml", content))
    assert [(d.text, d.meta["by"], d.meta["year"], d.meta.get("title")) for d in found] == [
        ("Hi\nDear Bob", "Ann", "1900", "Hi"),
        ("1901\nNext", "Ann", "1901", None),
    ]


def test_a_long_xml_document_comes_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MEGABYTE", 64)
    monkeypatch.setattr(limits, "PIECE", 200)
    lines = [f"Line {number} of many." for number in range(100)]
    content = "".join(f"<p>{line}</p>" for line in lines)
    found = documents(save(tmp_path / "a.xml", f"<TEI><text>{content}</text></TEI>"))
    assert "\n".join(document.text for document in found).split("\n") == lines
    assert [document.continues for document in found[:3]] == [False, True, True]


def test_entities_are_expanded_but_open_no_file(tmp_path):
    secret = save(tmp_path / "secret.txt", "hidden")
    template = "<?xml version='1.0'?><!DOCTYPE d [<!ENTITY e {}>]><d>a &e;</d>"
    assert texts(save(tmp_path / "a.xml", template.format('"bank"'))) == ["a bank"]
    with pytest.raises(UnreadableFile):
        texts(save(tmp_path / "a.xml", template.format(f'SYSTEM "{secret.as_uri()}"')))


def test_entities_of_a_missing_dtd(tmp_path):
    content = '<!DOCTYPE TEI.2 SYSTEM "tei2.dtd"><TEI.2><p>caf&eacute;&mdash;bank</p></TEI.2>'
    assert texts(save(tmp_path / "a.xml", content)) == ["café—bank"]
    with pytest.raises(UnreadableFile, match="homemade"):
        texts(save(tmp_path / "a.xml", content.replace("mdash", "homemade")))


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", TEI[:-20], "cut short"),
        ("a.xml", "<a>" * 300 + "x" + "</a>" * 300, "256 deep"),
        ("a.xml", "<mediawiki>" + "<a>" * 300, "256 deep"),
        ("a.html", "<div>" * 3000 + "x", "2048 deep"),
        ("a.xml", f'<!DOCTYPE d [<!ENTITY e0 "ha">{LAUGHS}]><d>&e10;</d>', "entities"),
    ],
    ids=range(5),
)
def test_limits_and_damage(tmp_path, name, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        texts(save(tmp_path / name, content))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_html(tmp_path, encoding):
    content = """<!doctype html><html><head><title>Rivers</title><style>p {}</style>
    <meta name="date" content="1999-01-02"></head><body class="sidebar"><header>Site</header>
    <nav>Home</nav><div role="navigation">Next</div><article><header><h1>Banks</h1></header>
    <p>The <b>b</b>ank<script>x()</script> of the
    café &amp; the naïve résumé<p hidden>No<ul><li>O<o:p>n</o:p>e<li>T<x\x01>wo</ul>
    </article></body></html>
    <p>After"""
    (page,) = documents(save(tmp_path / "a.html", content.encode(encoding)))
    assert page.text == "Banks\nThe bank of the café & the naïve résumé\nOne\nTwo\nAfter"
    assert (page.meta["title"], page.meta["year"]) == ("Rivers", "1999")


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


def test_pdf(tmp_path):
    first = [
        "The café stood on the bank of the river, and nobody remem-",
        "bered who had built it, or why he had chosen such a very",
        "1",
    ]
    content = pdf_of([first, ["damp place.", "2"]])
    assert texts(save(tmp_path / "a.pdf", content)) == [
        "The café stood on the bank of the river, and nobody remembered who had built it, or why "
        "he had chosen such a very damp place."
    ]
    with pytest.raises(UnreadableFile, match="cut short"):
        texts(save(tmp_path / "a.pdf", content[:-200]))
    with pytest.raises(UnreadableFile, match="scanned"):
        texts(save(tmp_path / "a.pdf", pdf_of([[], []])))
