import pytest

from tests.reading.samples import documents, read, save, texts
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


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ('<div class="has sidebar"><p>The whole story.</p></div><p>Bye', "The whole story.\nBye"),
        ('<div id="sidebar"><p>Far longer than it.</div><main>Story</main>', "Story"),
        ('<p>See <i class="reference">Job</i> on <a class="search">ice</a>.', "See Job on ice."),
        ('<div class="menu">Soup</div><ul class="menu"><li><a href="/">Up</a></ul>', "Soup"),
        ("<section><header>Title</header>Text</section><footer>Site</footer>", "Title\nText"),
        ("ice<sup>12</sup> ice<sup>b</sup> ice<a href='#n'>3</a>", "ice¹² ice[b] ice³"),
        ("19<sup>th</sup> H<sub>2</sub>O XIX<sup>e</sup> ri&shy;ver", "19th H2O XIXe river"),
        ("page <a href='#p'>12</a> of a ri<span class='pagenum'>7</span>ver", "page 12 of a river"),
    ],
)
def test_html_keeps_its_own_words(tmp_path, body, text):
    assert texts(save(tmp_path / "a.html", f"<html><body>{body}")) == [text]


def test_html_names_what_it_leaves_out(tmp_path):
    assert read(save(tmp_path / "a.html", "<html><p>Text"))[1] == []
    assert "Menus" in read(save(tmp_path / "a.html", "<html><nav>Home</nav><p>Text"))[1][0]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ('<p>a mea\n<pb break="no"/><fw>7</fw>\n<lb break="no"/>\n dow</p>', "a meadow"),
        ("<p>the mea-<lb/>\ndow is well-<lb/>known to us</p>", "the meadow is well-known to us"),
        ("<p>a <choice>\n<orig>shoppe</orig>\n<reg>shop</reg>\n</choice>s b</p>", "a shops b"),
        ("<p><choice><unclear>hat</unclear><unclear>hut</unclear></choice></p>", "hat"),
        ("<p>A mill<note><p>Gone.</p></note> stood.</p><p>B</p>", "A mill stood.\nGone.\nB"),
        ("<lg><l>A mill<note>Gone.</note> is</l><l>here.</l></lg>", "A mill is\nhere.\nGone."),
        ('<p>mill<hi rend="sup">1</hi> mill<ref target="#n">2</ref></p>', "mill¹ mill²"),
        ("<p><w>Él</w><w>señaló</w><pc>,</pc><w>él</w></p>", "Él señaló, él"),
        ('<p><w join="right">do</w><w>n’t</w> <pc join="left">!</pc></p>', "don’t!"),
        ("<p><w>河</w><w>岸</w></p>", "河岸"),
    ],
)
def test_tei_keeps_words_and_sentences_whole(tmp_path, body, text):
    assert texts(save(tmp_path / "a.xml", f"<TEI><text>{body}</text></TEI>")) == [text]


def source(*dates):
    listed = "".join(f'<bibl type="{kind}"><date>{year}</date></bibl>' for kind, year in dates)
    return f"<sourceDesc>{listed}</sourceDesc>"


@pytest.mark.parametrize(
    ("name", "header", "year"),
    [
        ("a", source(("digitalSource", 2010), ("print", 1920), ("firstEdition", 1870)), "1870"),
        ("a", source(("digitalSource", 2010)), None),
        ("1870-a", source(("digitalSource", 2010), ("printSource", 1920)), "1870"),
        ("2019-a", source(("printSource", 1920)), "1920"),
        ("a", "<publicationStmt><date>2010</date></publicationStmt>", None),
        ("a", "<sourceDesc><author>Al, <date>1801</date></author></sourceDesc>", None),
        ("a", '<creation><date notBefore="1700" notAfter="1799"/></creation>', None),
        ("a", source(("print", 1920)) + '<creation><date when="1868"/></creation>', "1868"),
    ],
)
def test_tei_is_dated_by_its_text(tmp_path, name, header, year):
    body = "<epigraph><bibl><date>1600</date></bibl></epigraph><p>Text</p>"
    content = f"<TEI><teiHeader>{header}</teiHeader><text>{body}</text></TEI>"
    (document,) = documents(save(tmp_path / f"{name}.xml", content))
    assert document.meta.get("year") == year


def test_senseval_needs_no_dtd(tmp_path):
    context = "<context>&bquo;A <head>mill</head>&equo; &ndash; R&D&odd;&amp; &#233;</context>"
    content = f'<corpus><lexelt item="mill"><instance id="1">{context}</instance></lexelt></corpus>'
    text, losses = read(save(tmp_path / "a.xml", content))
    assert text == "“A mill” – R&D & é"
    assert "Entities" in losses[0]
