import gzip
import json

import openpyxl
import pytest

from wsi_core import WsiError
from wsi_core.dictionaries.entries import word_class
from wsi_core.dictionaries.reading import as_dictionary, read_dictionary
from wsi_core.dictionaries.shelf import EXAMPLE, read_upload, shelve, shelved, take_down

ENTRIES = [
    ("b1", "bank", "noun", "a lender, or its café", ("The bank lent it.",)),
    ("b2", "bank", "noun", "a river's side", ()),
    ("b3", "bank", "verb", "to tilt", ()),
]
TABLE = """id,word,pos,definition,example
b1,bank,n.,"a lender, or its café",The bank lent it.
b2,bank,NOUN,a river's side,
b3,bank,intransitive verb,to tilt,
"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>
<entry><form type="lemma"><orth>bank</orth></form><form type="inflected"><orth>banks</orth></form>
  <gramGrp><gram type="pos">n.</gram></gramGrp>
  <sense><sense xml:id="b1"><def>a <hi>lender</hi>,
      or its café</def><cit type="example"><quote>The bank lent it.</quote></cit>
      <cit type="translationEquivalent"><quote>banque</quote></cit></sense>
    <sense xml:id="b2"><def>a river's side</def></sense></sense>
  <entry><gramGrp><gram type="pos" norm="VERB">Zw.</gram></gramGrp>
    <sense xml:id="b3"><def>to tilt</def></sense></entry>
</entry></body></text></TEI>"""
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">
<LexicalResource><Lexicon>
<LexicalEntry><Lemma writtenForm="bank" partOfSpeech="n"/>
  <Sense id="b1" synset="x"/><Sense id="b2" synset="y"/></LexicalEntry>
<LexicalEntry><Lemma writtenForm="bank" partOfSpeech="v"/><Sense id="b3" synset="z"/></LexicalEntry>
<Synset id="z"><Definition>to tilt</Definition></Synset>
<Synset id="x"><Definition>a lender, or its café</Definition>
  <Example>The bank lent it.</Example></Synset>
<Synset id="y"><Definition>a river's side</Definition></Synset>
</Lexicon></LexicalResource>"""
DMLEX_XML = """<lexicographicResource langCode="en">
<entry><headword>bank</headword><partOfSpeech tag="noun"/>
  <sense id="b1"><definition><text>a lender, or its café</text></definition>
    <example><text>The <headwordMarker>bank</headwordMarker> lent it.</text></example></sense>
  <sense id="b2"><indicator>a river's side</indicator></sense></entry>
<entry><headword>bank</headword><partOfSpeech tag="verb"/>
  <sense id="b3"><definition><text>to tilt</text></definition></sense></entry>
</lexicographicResource>"""
DMLEX = [
    {
        "headword": word,
        "partsOfSpeech": [pos],
        "senses": [
            {"id": key, "definitions": [{"text": text}], "examples": [{"text": e} for e in cited]}
        ],
    }
    for key, word, pos, text, cited in ENTRIES
]
FILES = {
    "table.csv": TABLE.encode(),
    "excel.csv": ("My words\n\n" + TABLE).replace("\n", "\r\n").encode("utf-16"),
    "tei.xml": TEI.encode(),
    "lmf.xml.gz": gzip.compress(LMF.encode()),
    "dmlex.xml": DMLEX_XML.encode(),
    "dmlex.json": json.dumps({"langCode": "en", "entries": DMLEX}, indent=1).encode(),
    "dmlex.jsonl": "\n".join(map(json.dumps, DMLEX)).encode(),
}


def facts(dictionary):
    return [(e.id, e.word, e.pos, e.definition, e.examples) for e in dictionary.entries]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_entries(name):
    assert facts(read_upload(name, FILES[name])) == ENTRIES


def test_a_workbook_that_names_each_word_once(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Headword", "Meaning"), ("bank¹", "a lender"), (None, "a side"), ("null", "void")]:
        book.active.append(row)
    book.save(tmp_path / "words.xlsx")
    dictionary = read_dictionary(tmp_path / "words.xlsx")
    assert [entry.id for entry in dictionary.entries] == ["bank.1", "bank.2", "null.1"]
    assert "1 row with no word" in dictionary.notices[0]


def test_what_is_left_out_or_renamed_is_told():
    rows = "id,word,definition,example\n1,bank,a lender,A\n1,bank,a lender,B\n1,bank,a side,\n"
    dictionary = read_upload("a.csv", f"{rows}2,rock,,\n".encode())
    assert [(e.id, e.examples) for e in dictionary.entries] == [("1", ("A", "B")), ("1.2", ())]
    left_out, renamed = dictionary.notices
    assert "no definition: rock" in left_out and "share: bank" in renamed


def test_variant_spellings_have_the_entry_too_but_inflections_do_not():
    forms = (
        '<form type="lemma"><orth>colour</orth><form type="inflected"><orth>colours</orth></form>'
        '</form><form type="variant"><orth>color</orth><orth extent="suffix">-or</orth></form>'
    )
    text = f"<TEI><entry>{forms}<sense><def>a hue</def></sense></entry></TEI>"
    assert [e.word for e in read_upload("a.xml", text.encode()).entries] == ["colour", "color"]


def test_a_homographs_number_goes_and_a_power_stays():
    rows = "".join(f"{word},a thing\n" for word in ("go¹", "²bank", "ox (2)", "km²"))
    dictionary = read_upload("a.csv", f"word,definition\n{rows}".encode())
    assert [entry.word for entry in dictionary.entries] == ["go", "bank", "ox", "km²"]


def test_a_senses_number_is_no_definition():
    with pytest.raises(WsiError, match="no word in it has a definition"):
        read_upload("a.csv", b"word,sense,text\nbank,1,river side\nbank,2,lender\n")


def test_what_printing_and_exporting_leave_behind_is_not_read():
    senses = [{"id": None, "definitions": [{"text": text}]} for text in ("\x1b[1ma tool\0", None)]
    entry = {"headword": "\ufb01le", "partsOfSpeech": ["idiom"], "senses": senses}
    dictionary = read_upload("a.json", json.dumps(entry).encode())
    assert facts(dictionary) == [("file.1", "file", "", "a tool", ())]
    assert "left out 1 sense" in dictionary.notices[0] and "idiom" in dictionary.notices[1]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "word,count\nbank,3\nrock,4\n", 'no column is called "definition"'),
        ("a.csv", "word,definition\nbank,\n", "no word in it has a definition"),
        ("a.xml", "<notes><p>A bank lends.</p></notes>", "no word in it has a definition"),
        ("a.xml", TEI[:-40], "broken or cut short"),
        ("a.json", '{"langCode": "en", "entries": [{"headword": 3}]}', "not valid DMLex"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(name, text, message):
    with pytest.raises(WsiError, match=f"{name}.*{message}"):
        read_upload(name, text.encode())


def test_a_label_of_several_word_classes_or_none_restricts_nothing():
    labels = ["adv.", "PROPN", "proper noun", "s", "pronoun", "n. & v.", "idiom"]
    expected = ["adverb", "proper noun", "proper noun", "adjective", "other", "", ""]
    assert list(map(word_class, labels)) == expected


def test_a_file_is_read_again_once_it_has_changed(tmp_path):
    (path := tmp_path / "words.csv").write_text(TABLE, "utf-8")
    assert as_dictionary(path) is as_dictionary(str(path))
    path.write_text(TABLE.replace("to tilt", "to lean over"), "utf-8")
    assert as_dictionary(path).entries[2].definition == "to lean over"


def test_the_shelf_keeps_an_upload_under_a_safe_name(home):
    for name in ("../words.csv", EXAMPLE.name):
        shelve(read_upload(name, TABLE.encode()))
    assert sorted(shelved()) == ["-words.csv", f"my-{EXAMPLE.name}"]
    assert facts(take_down(shelved()["-words.csv"])) == ENTRIES
