import csv
import json
import shutil
import zipfile
from collections import Counter
from io import BytesIO

import numpy as np
import openpyxl
import pytest
from lxml import etree, html

import wsi_core
from wsi_core.cli import main
from wsi_core.cli.export import FORMAT_NAMES
from wsi_core.dictionaries.reading import read_dictionary
from wsi_core.exports import exporting
from wsi_core.exports.exporting import Selection, export, export_cut
from wsi_core.exports.formats import FORMATS
from wsi_core.exports.templating import xml_id

AWKWARD = "=1+1 <b>& *a* \"q\" 'r'\ttab\nline ]]> {{x}} שלום é 😀"
TEI = {"t": "http://www.tei-c.org/ns/1.0"}


@pytest.fixture(scope="module")
def kept(model, tmp_path_factory):
    """A model whose bank has had every kind of edit. Tests only read it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSI_HOME", str(tmp_path_factory.mktemp("exports")))
        editor = model.edit(model.senses("bank", 2))
        editor.rename("bank#2", AWKWARD)
        editor.define("bank#2", AWKWARD)
        editor.link("bank#1", "my words.xml", "bank <1>", "a lender")
        editor.create([3, 4], "third\x01")
        editor.nest("bank#3", "bank#2")
        editor.set_pos("noun")
        editor.set_pos("verb", "bank#3")
        editor.star([9])
        editor.move([11], None)
        editor.teach()
        model.edit('"the rock"').keep()
        yield model


@pytest.fixture
def senses(kept):
    return [sense for word in kept.inventory.words() for sense in kept.senses(word)]


@pytest.fixture
def written(kept, tmp_path):
    def write(name, *options, model=kept):
        out = tmp_path / f"{name}.{FORMATS[name].suffix}"
        arguments = ["--format", name, "--out", str(out), "--model", str(model.path), *options]
        assert main(["export", *arguments]) == 0
        return out

    return write


def read_csv(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def test_every_format_records_its_model_and_settings(kept, written, tmp_path):
    assert tuple(FORMATS) == FORMAT_NAMES
    for name in FORMATS:
        files = [path.read_bytes() for path in tmp_path.glob(f"{written(name).name}*")]
        if zipfile.is_zipfile(BytesIO(files[0])):
            archive = zipfile.ZipFile(BytesIO(files[0]))
            files = map(archive.read, archive.namelist())
        assert any(kept.id.encode() in data and b"seed" in data for data in files), name


def test_spreadsheets(written, senses):
    rows = read_csv(written("csv"))
    assert [(r["sense_id"], r["label"].removeprefix("'"), int(r["count"])) for r in rows] == [
        (s.id, s.label, s.count) for s in senses
    ]
    assert rows[1]["definition"] == f"'{AWKWARD}"
    _, *cells = openpyxl.load_workbook(written("xlsx"))["Senses"]
    assert [(row[1].value, row[6].value) for row in cells] == [(s.id, s.count) for s in senses]
    assert (cells[1][2].value, cells[1][2].data_type) == (AWKWARD, "s")


def test_the_concordance_has_each_line_under_its_sense(written, senses):
    rows = read_csv(written("concordance"))
    assert Counter(row["sense_id"] for row in rows if row["sense_id"]) == {
        sense.id: sense.count for sense in senses
    }
    assert [n for n, row in enumerate(rows) if row["labelled"] == "1"] == [3, 4, 9, 11]
    assert (rows[9]["starred"], rows[11]["sense_id"]) == ("1", "")


def test_vectors(kept, written, senses, tmp_path):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors.load_word2vec_format(written("word2vec"))
    assert vectors.index_to_key == [sense.id.replace(" ", "_") for sense in senses]
    assert np.allclose(vectors.vectors, [sense.vector for sense in senses], atol=1e-5)
    export(kept, "projector", tmp_path / "map")
    assert np.allclose(np.loadtxt(tmp_path / "map/vectors.tsv", delimiter="\t"), vectors.vectors)
    rows = read_csv(tmp_path / "map/metadata.tsv", delimiter="\t", quoting=csv.QUOTE_NONE)
    assert [(row["sense"], int(row["count"])) for row in rows] == [(s.id, s.count) for s in senses]


def test_sensegram(written, senses):
    rows = read_csv(written("sensegram"), delimiter="\t", quoting=csv.QUOTE_NONE)
    assert list(rows[0]) == ["word", "cid", "cluster", "isas"]
    for row, sense in zip(rows, senses, strict=True):
        cluster = dict(item.split(":") for item in row["cluster"].split(", "))
        assert (f"{row['word']}#{row['cid']}", set(cluster)) == (sense.id, set(sense.words))
        assert all(0 < float(weight) <= 1 for weight in cluster.values())


def test_tei(written, senses):
    root = etree.parse(written("tei-lex0")).getroot()  # refuses illegal and repeated xml:ids
    assert root.get("type") == "lex-0"
    assert root.xpath("//t:sense/@n", namespaces=TEI) == [sense.id for sense in senses]
    (outer,) = root.xpath("//t:sense[t:sense/@n='bank#3']", namespaces=TEI)
    assert outer.findtext("t:def", namespaces=TEI) == AWKWARD
    assert len({xml_id(name) for name in ("a b", "a_b", "a_20_b", "a.1", "a#1", "é", "1")}) == 7


def test_dmlex(written, senses):
    resource = json.loads(written("dmlex").read_bytes())
    found = [sense for entry in resource["entries"] for sense in entry["senses"]]
    assert [(s["id"], s["indicator"]) for s in found] == [(s.id, s.label) for s in senses]
    patterns = [e["text"] for e in found[0]["examples"] if "pattern" in e.get("labels", ())]
    assert patterns == [pattern.text for pattern in senses[0].patterns] != []
    for example in found[0]["examples"][: -len(patterns)]:
        (marker,) = example["headwordMarkers"]
        assert example["text"][marker["startIndex"] : marker["endIndex"]] in ("bank", "banks")
    relations = [(r["type"], [m["ref"] for m in r["members"]]) for r in resource["relations"]]
    assert relations[:3] == [
        ("branch", ["bank#1", "bank#2"]),
        ("sameSense", ["bank#1", "my%20words.xml#bank%20%3C1%3E"]),
        ("subsensing", ["bank#2", "bank#3"]),
    ]


def test_wordnet(written, senses, tmp_path, monkeypatch):
    import wn

    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(written("wn-lmf"), progress_handler=None)
    nouns, (verb,) = wn.senses("bank", pos="n"), wn.senses("bank", pos="v")
    assert [(s.metadata()["identifier"], s.counts()) for s in (*nouns, verb)] == [
        (sense.id, [sense.count]) for sense in senses[:3]
    ]
    assert nouns[1].metadata()["title"] == AWKWARD
    assert nouns[1].synset().definition().split() == AWKWARD.split()
    assert verb.get_related() == [nouns[1]]


@pytest.mark.parametrize("name", ["tei-lex0", "dmlex", "wn-lmf"])
def test_a_standard_carries_a_link_and_reads_back_as_a_dictionary(written, name):
    assert "my%20words.xml#bank%20%3C1%3E" in written(name).read_text("utf-8")
    entries = read_dictionary(written(name)).entries
    assert ("bank", "noun", "a lender") in [(e.word, e.pos, e.definition) for e in entries]


def test_tables_and_the_report_carry_a_link(written):
    rows = {row["sense_id"]: (row["entry"], row["dictionary"]) for row in read_csv(written("csv"))}
    assert (rows["bank#1"], rows["bank#2"]) == (("bank <1>", "my words.xml"), ("", ""))
    lines = read_csv(written("concordance"))
    assert {(row["sense_id"], row["entry"]) for row in lines if row["entry"]} == {
        ("bank#1", "bank <1>")
    }
    report = html.fromstring(written("html").read_bytes()).text_content()
    assert "Entry bank <1> of my words.xml" in report


def test_the_report_stands_alone_and_shows_text_as_text(written):
    page = html.parse(written("html"))
    assert page.xpath("//p[@class='definition']/text()") == ["a lender", AWKWARD]
    assert not page.xpath("//script | //link | //*[@src] | //a[not(starts-with(@href, '#'))]")


def test_json_comes_back_without_loss(kept, written, monkeypatch, tmp_path, capsys):
    before, path = kept.senses("bank"), written("json")
    first = path.read_bytes()
    monkeypatch.setenv("WSI_HOME", str(tmp_path / "fresh"))
    path.write_bytes(first.decode().encode("utf-16"))
    for summary in ("2 added", "2 unchanged"):
        assert main(["import", str(path), "--model", str(kept.path)]) == 0
        assert summary in capsys.readouterr().err
    after = wsi_core.load(kept.path).senses("bank")
    assert after.to_dict() == before.to_dict()
    assert np.array_equal(after.line_senses, before.line_senses)
    assert written("json").read_bytes() == first


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 2', "Upgrade"),
        ('"wsi-inventory"', '"other"', "not an inventory"),
        ('"id": "bank#3"', '"id": "bank#1"', "share an id"),
        ('"id": "bank#3"', '"id": "third"', "is not like bank#1"),
        ('"parent": "bank#2"', '"parent": "bank#3"', "parent"),
        ('"pos": "verb"', '"pos": 5', "senses[2].pos"),
        ('"words": [', "", "cannot be imported"),
    ],
)
def test_a_faulty_import_changes_nothing(kept, written, capsys, old, new, message):
    path, before = written("json"), kept.inventory.state("bank")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    assert main(["import", str(path), "--model", str(kept.path)]) == 1
    assert message in capsys.readouterr().err
    assert kept.inventory.state("bank") == before


def test_a_word_list_skips_unknown_words_and_marks_other_cuts(kept, written, capsys):
    rows = read_csv(written("csv", "--words", "Banks,zzzz,bank,rock", "-k", "1"))
    assert [row["sense_id"] for row in rows] == ["bank#p1", "rock#1"]
    assert "zzzz" in capsys.readouterr().err
    paper = kept.senses("rock", 2, method="paper")
    (entry,) = json.loads(export_cut(kept, paper, "json"))["words"]
    assert [sense["count"] for sense in entry["senses"]] == [sense.count for sense in paper]


def test_the_whole_vocabulary_agrees_with_each_word_on_any_number_of_cores(own_model, monkeypatch):
    own_model.grow_trees(workers=1)
    own_model.edit("bank").rename("bank#1", "mine")
    monkeypatch.setattr(exporting, "_TASK_WORDS", 50)
    one, two = (
        export(own_model, "json", None, Selection(vocabulary=True), workers=n) for n in (1, 2)
    )
    assert one.data == two.data
    entries = json.loads(one.data)["words"]
    assert sorted(entry["word"] for entry in entries) == sorted(own_model.vocabulary.words())
    for entry in entries[::20]:
        assert [(s["id"], s["label"], s["count"]) for s in entry["senses"]] == [
            (s.id, s.label, s.count) for s in own_model.senses(entry["word"])
        ]


def test_an_inventory_exports_after_its_model_is_deleted(own_model, written, capsys, tmp_path):
    out = ["--format", "csv", "--out", str(tmp_path / "none.csv"), "--model", str(own_model.path)]
    assert main(["export", *out]) == 1
    assert "nothing to export" in capsys.readouterr().err
    assert not list(tmp_path.glob("*none*"))
    editor = own_model.edit("bank")
    editor.rename("bank#1", "mine")
    editor.star([0])
    names = ("csv", "json", "word2vec", "sensegram", "tei-lex0", "dmlex", "wn-lmf", "html")
    before = [written(name, model=own_model).read_bytes() for name in names]
    shutil.rmtree(own_model.path)
    assert [written(name, model=own_model).read_bytes() for name in names] == before
    assert [row["starred"] for row in read_csv(written("concordance", model=own_model))] == ["1"]


def test_a_table_named_xlsx_is_a_workbook(kept, tmp_path):
    export(kept, "csv", tmp_path / "senses.xlsx", Selection(["bank"]))
    assert openpyxl.load_workbook(tmp_path / "senses.xlsx").active["B2"].value == "bank#1"


def test_an_export_never_replaces_the_models_own_json(own_model):
    with pytest.raises(wsi_core.WsiError, match="part of the model"):
        export(own_model, "json", own_model.path / "model.json", Selection(["bank"]))
    assert wsi_core.load(own_model.path).id == own_model.id
