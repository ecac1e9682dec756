import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.reading.samples import documents, save
from wsi_core.reading.wikitext import prose_of

DUMPS = Path(find_spec("gensim").origin).parent / "test" / "test_data"


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("'''A''' [[river]]s [[Bank (land)|bank]], ''so''.", "A rivers bank, so."),
        ("A.<ref name=a/> B.<ref>{{cite|x}}</ref><!-- c -->", "A. B."),
        ("{{Infobox|a={{b|{{c}}}}\n|d=e}}\nParis ({{IPA|p}}; ) is.", "Paris is."),
        ("It is {{convert|3|to|5|km|mi}} of {{lang|fr|eau}}.", "It is 3 to 5 km of eau."),
        ("[[File:a.png|thumb|A [[b]] c]]Text.[[Category:X]][[de:Text]]", "Text."),
        ("[[Star Wars: Hope|It]] is [http://example.org here]&nbsp;now.", "It is here now."),
        ("A.\n{| x\n| a\n{|\n| b\n|}\nc\n|}\nB.", "A.\nB."),
        ("== H ==\nA.\n* item\n== References ==\nR.\n=== More ===\nS.\n== I ==\nB.", "A.\nB."),
        ("A.\n{| x\n| a\n{{close it}}\nB.\n== H ==\nC.\n|}", "A.\nB.\nC."),
        ("She said:{{quote|text=Go [[home]].|author=Al}}", "She said:\nGo home."),
        ("Né le {{date|2|juin|1900}} au {{XXe siècle}}.", "Né le 2 juin 1900 au XXe siècle."),
        ("Il a {{unité|3|km}} et {{formatnum:1200}} ans.", "Il a 3 km et 1200 ans."),
        (
            "It sank the {{ship|Victory}} there {{sfn|Al|1990}}today.",
            "It sank the Victory there today.",
        ),
        ("-{H|zh-cn:甲;zh-tw:乙}--{zh-tw:軟體; zh-cn:软件}-和-{字}-。", "软件和字。"),
        ("A mill<sup>2</sup> of the 19<sup>th</sup>.", "A mill² of the 19th."),
    ],
)
def test_markup_leaves_prose(wikitext, prose):
    assert prose_of(wikitext) == prose


@pytest.mark.parametrize("mark", ["{{", "[[", "<ref>", "<!--", "[http://", "<a ", "\n{|", "( "])
def test_unbalanced_markup_keeps_the_text_before_it(mark):
    assert prose_of("Kept. " + mark * 50_000).startswith("Kept.")


def test_a_real_dump():
    found = documents(
        DUMPS / "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
    )
    assert len(found) == 106
    assert found[0].meta["title"] == "Anarchism"
    assert found[0].text.startswith("Anarchism is a political philosophy that")
    assert not re.search(r"\[\[|\{\{|<ref|thumb\||&nbsp;|'''", "".join(d.text for d in found))


def test_a_dump_in_utf16():
    (article,) = documents(DUMPS / "bgwiki-latest-pages-articles-shortened.xml.bz2")
    assert article.text.startswith("Григорианският календар")


def test_wikiextractor_output(tmp_path):
    content = '<doc id="1" title="A & B">\nOne line of text.\n\nAnd two.\n</doc>\n' * 2
    found = documents(save(tmp_path / "wiki_00", content))
    assert [(d.text, d.meta["title"]) for d in found] == [
        ("One line of text.\nAnd two.", "A & B")
    ] * 2
