import csv
import json
import shutil
import textwrap

import openpyxl
import pyarrow.parquet as pq
import pytest

import wsi_core
from tests.conftest import planted_documents
from tests.corpora import spanish
from wsi_core.cli import main
from wsi_core.tagging import files

DOCUMENTS = list(planted_documents(12, seed=7))
DOCUMENTS[0] |= {"title": '=1+1, "é"\ttwo\nlines', "text": "Über 😀 " + DOCUMENTS[0]["text"]}
HEADER = "context_id\tword\tgold_sense_id\tpredict_sense_id\tpositions\tcontext\n"
RUSSE = HEADER + (
    '1\tbank\ta\t\t10-14\t"Loan and bank credit, she said\n'
    "2\tzzyzx\tb\told\t\tThe zzyzx.\n"
    "3\tbank\tb\t\t\t\n"
    "4\tbank\tb\t\t\t- The river banks and the water\n"
)


@pytest.fixture(scope="module")
def grown(model, tmp_path_factory):
    copy = wsi_core.load(shutil.copytree(model.path, tmp_path_factory.mktemp("grown") / "grown"))
    copy.grow_trees(workers=1)
    return copy


@pytest.fixture
def texts(tmp_path):
    path = tmp_path / "texts.jsonl"
    path.write_text("".join(json.dumps(document) + "\n" for document in DOCUMENTS))
    return path


def tag(model, source, out, *options):
    return main(["tag", str(source), "--out", str(out), "--model", str(model.path), *options])


def read(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return [{n: cell or "" for n, cell in zip(header, row, strict=True)} for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_running_text_gets_the_tags_of_the_python_api(grown, texts, tmp_path, kind):
    tag(grown, texts, out := tmp_path / f"out.{kind}")
    rows = read(out)
    assert [
        (
            int(row["document"]),
            int(row["start"]),
            row["form"],
            row["predict_sense_id"],
            row["predict_label"],
            tuple(row["predict_cues"].split()),
        )
        for row in rows
    ] == [
        (number, t.start, document["text"][t.start : t.end], t.sense_id, t.label, t.cues)
        for number, document in enumerate(DOCUMENTS, 1)
        for t in grown.tag(document["text"])
    ]
    assert rows[0]["title"] == "'" * kind.endswith("sv") + DOCUMENTS[0]["title"]


def test_batches_and_workers_change_nothing(grown, texts, tmp_path, monkeypatch):
    tag(grown, texts, tmp_path / "one.tsv", "--workers", "1")
    monkeypatch.setattr(files, "_BATCH_CHARACTERS", 900)
    tag(grown, texts, tmp_path / "many.tsv", "--workers", "3")
    assert (tmp_path / "one.tsv").read_bytes() == (tmp_path / "many.tsv").read_bytes()


def test_a_cluster_gives_the_same_rows_with_kept_senses(grown, texts, tmp_path, home):
    distributed = pytest.importorskip("distributed")
    grown.edit("bank").rename("bank#1", "chosen")
    tag(grown, texts, tmp_path / "here.tsv")
    options = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **options) as cluster:
        tag(grown, texts, tmp_path / "there.tsv", "--scheduler", cluster.scheduler_address)
    assert (tmp_path / "here.tsv").read_bytes() == (tmp_path / "there.tsv").read_bytes()
    assert "\tchosen\t" in (tmp_path / "there.tsv").read_text("utf-8")


def test_places_point_into_a_long_wrapped_file(grown, tmp_path, monkeypatch):
    monkeypatch.setattr("wsi_core.reading.limits.PIECE", 500)
    text = "\n " + "\n\n\n".join(textwrap.fill(document["text"], 60) for document in DOCUMENTS)
    (tmp_path / "long.txt").write_text(text, "utf-8")
    tag(grown, tmp_path / "long.txt", tmp_path / "out.csv")
    rows = read(tmp_path / "out.csv")
    assert len(rows) == len(grown.tag(text))
    assert all(text[int(row["start"]) : int(row["end"])] == row["form"] for row in rows)


def test_places_allow_for_front_matter_and_broken_words(grown, tmp_path):
    book = DOCUMENTS[0]["text"] + " The embank-\nment fell. " + DOCUMENTS[1]["text"]
    text = f"Terms.\n*** START OF THE PROJECT GUTENBERG EBOOK A ***\n{book}"
    (tmp_path / "book.txt").write_text(text, "utf-8")
    tag(grown, tmp_path / "book.txt", tmp_path / "out.csv")
    rows = read(tmp_path / "out.csv")
    assert int(rows[-1]["start"]) > text.index("fell")
    assert all(text[int(row["start"]) : int(row["end"])] == row["form"] for row in rows)


def test_chosen_words_come_with_their_sentences(model, texts, tmp_path):
    tag(model, texts, tmp_path / "out.csv", "--words", "Banks,rock")
    rows = read(tmp_path / "out.csv")
    assert {row["word"] for row in rows} == {"bank", "rock"}
    for row in rows:
        assert row["context"][slice(*map(int, row["positions"].split("-")))] == row["form"]


def test_a_context_table_comes_back_cell_for_cell(model, tmp_path):
    (tmp_path / "in.tsv").write_text(RUSSE)
    assert tag(model, tmp_path / "in.tsv", tmp_path / "out.tsv", "-k", "2") == 0
    given = [line.split("\t") for line in RUSSE.splitlines()]
    header, *rows = (line.split("\t") for line in (tmp_path / "out.tsv").read_text().splitlines())
    assert header[:6] == given[0]
    assert [row[:3] + row[4:6] for row in rows] == [row[:3] + row[4:] for row in given[1:]]
    assert {rows[0][3], rows[3][3]} == {"bank#1", "bank#2"}
    assert [(row[3], row[-2]) for row in rows[1:3]] == [("", "unknown word"), ("", "empty context")]


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_a_saved_spreadsheet_keeps_its_own_columns(model, tmp_path, kind):
    (tmp_path / "in.csv").write_text('Word;Context;note\nbank;"""Río"" loan bank";mine\n', "cp1252")
    tag(model, tmp_path / "in.csv", out := tmp_path / f"out.{kind}")
    (row,) = read(out)
    assert (row["Context"], row["note"]) == ('"Río" loan bank', "mine")
    assert row["predict_sense_id"].startswith("bank#")


def test_an_unreadable_file_is_named_and_the_rest_is_tagged(grown, tmp_path, capsys):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.txt").write_text("")
    (folder / "b.txt").write_text("The river bank.")
    assert tag(grown, folder, tmp_path / "out.csv") == 0
    assert [row["form"] for row in read(tmp_path / "out.csv")] == ["river", "bank"]
    assert "a.txt" in capsys.readouterr().err


def test_text_without_mentions_gives_a_header(grown, tmp_path):
    (tmp_path / "in.txt").write_text("Zzyzx of the qqq.")
    assert tag(grown, tmp_path / "in.txt", tmp_path / "out.tsv") == 0
    assert len((tmp_path / "out.tsv").read_text().splitlines()) == 1


@pytest.mark.parametrize(
    ("source", "out", "message"),
    [
        ("empty.txt", "old.csv", "is empty"),
        ("old.csv", "old.csv", "among the inputs"),
        ("a.txt", "out.docx", "Cannot write"),
        ("a.*", "old.csv", "two runs"),
    ],
)
def test_a_mistake_loses_nothing(grown, tmp_path, capsys, source, out, message):
    contents = {"empty.txt": "", "old.csv": "earlier", "a.txt": "The river bank.", "a.tsv": RUSSE}
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    assert tag(grown, tmp_path / source, tmp_path / out) == 1
    assert message in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == contents


@pytest.mark.parametrize("kind", ["jsonl", "parquet"])
def test_records_keep_their_types_and_nesting(model, tmp_path, kind):
    record = {"n": 3, "word": "bank", "context": "Loan bank", "by": {"k": [1.5]}, "x": None}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    tag(model, tmp_path / "in.jsonl", out := tmp_path / f"out.{kind}")
    (row,) = read(out)
    assert {name: row[name] for name in record} == record
    assert row["predict_sense_id"].startswith("bank#")


def test_doubtful_positions_are_noted_beside_the_sense(model, tmp_path, capsys):
    (tmp_path / "in.csv").write_text("word,context,positions\nbank,The river bank,4-9\n")
    tag(model, tmp_path / "in.csv", tmp_path / "out.csv")
    (row,) = read(tmp_path / "out.csv")
    assert row["predict_sense_id"].startswith("bank#")
    assert "point at “river”" in row["predict_note"]
    assert "in doubt in 1 row" in capsys.readouterr().err


def test_a_file_of_words_goes_on_past_unknown_ones(model, texts, tmp_path, capsys, caplog):
    (words := tmp_path / "words.txt").write_text("zzyzx\nbank\nguitar lava\n")
    assert tag(model, texts, tmp_path / "out.csv", "--words", str(words)) == 0
    assert {row["word"] for row in read(tmp_path / "out.csv")} == {"bank"}
    messages = capsys.readouterr().err
    assert "zzyzx" in messages and "guitar lava" in messages
    assert [found.word for found in model.tag("The bank.", ["zzyzx", "bank"])] == ["bank"]
    assert "zzyzx" in caplog.text
    assert tag(model, texts, tmp_path / "out.csv", "--words", "zzyzx") == 1


def test_losses_and_another_language_are_named(grown, texts, tmp_path, capsys):
    tag(grown, texts, tmp_path / "out.csv")
    assert "looks" not in capsys.readouterr().err
    (tmp_path / "in.csv").write_text(f'id,text\n1,"{spanish(9, 0)}"\n2,\n', "utf-8")
    tag(grown, tmp_path / "in.csv", tmp_path / "out.csv")
    messages = capsys.readouterr().err
    assert "This text looks Spanish" in messages
    assert "in.csv: left out 1 of 2 rows" in messages
