import errno
import gzip
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tests.conftest import planted_documents
from tests.corpora import contents, spanish, write_texts
from wsi_core import WsiError, build, building, load
from wsi_core.errors import UnknownWord
from wsi_core.reading.columns import TextColumnNeeded
from wsi_core.storage.staging import open_staging
from wsi_core.text import blocks, preview

LETTERS = str.maketrans("0123456789", "hijklmnopq")


@pytest.fixture(scope="module")
def shared_texts(tmp_path_factory):
    return write_texts(tmp_path_factory.mktemp("building") / "texts")


@pytest.fixture(scope="module")
def reference(shared_texts):
    return build(shared_texts, shared_texts.with_name("reference"))


@pytest.fixture
def texts(shared_texts, tmp_path):
    return shutil.copytree(shared_texts, tmp_path / "texts")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "built" / "model"


def stages_of(*arguments, **options):
    stages = set()
    return build(*arguments, progress=lambda stage, _: stages.add(stage), **options), stages


def interrupt(*arguments, at="Learning topics", **options):
    def progress(stage, _):
        if stage == at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(*arguments, progress=progress, **options)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.txt", None, "no file or folder"),
        ("empty.txt", b"", "empty.txt: the file is empty"),
        ("blank.txt", b" \n\n ", "blank.txt: there is no text"),
        ("photo.txt", bytes(range(256)) * 40, "photo.txt: this is a binary file"),
        ("cut.txt.gz", gzip.compress(spanish(300).encode())[:-200], "cut short"),
        ("cut.jsonl", b'{"text": "A whole line."}\n{"text": "Half a', "line 2"),
        ("short.txt", b"The cat sat. The dog ran. A bird sang.", "too small.*Add more text"),
        ("stop.txt", b"the of and in it was that he had been " * 200, "Add more text"),
        ("numbers.txt", b"12 34, 56. " * 200, "Add more text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_input_is_explained_and_leaves_nothing(tmp_path, out, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(WsiError, match=message):
        build(tmp_path / name, out)
    assert not list(out.parent.glob("*"))


def test_function_words_alone_are_too_little_even_with_a_base(tmp_path, out, model):
    (tmp_path / "stop.txt").write_text("the of and in it was that he had been " * 200)
    with pytest.raises(WsiError, match="no words besides function words"):
        build(tmp_path / "stop.txt", out, base=model.path)


def test_bad_files_among_many_are_named_and_add_nothing(texts, out, reference):
    (texts / "metadata.csv").write_text("file,author,place\n000.txt,Ann Lee,New York\n")
    (texts / "empty.txt").touch()
    (texts / "cut.jsonl").write_text('{"text": "zebra zebra zebra zebra"}\n{"text": "ze')
    model = build(texts, out)
    reasons = {row["file"]: row["reason"] for row in model.report()["skipped"]}
    assert reasons.keys() == {"metadata.csv", "empty.txt", "cut.jsonl"}
    assert "--text-column" in reasons["metadata.csv"]
    assert len(model.report()["read"]) == 60
    assert model.id == reference.id


def test_a_table_that_is_most_of_the_input_is_asked_about(tmp_path, out):
    rows = (f"{d['text']},{d['text'].replace('bank', 'vault')}" for d in planted_documents(60))
    (tmp_path / "survey.csv").write_text("\n".join(["before,after", *rows]))
    (tmp_path / "readme.txt").write_text("These are the answers to our survey.")
    with pytest.raises(TextColumnNeeded) as question:
        build(tmp_path, out)
    assert set(question.value.columns) == {"before", "after"}
    with pytest.raises(TextColumnNeeded, match="no column 'later'"):
        build(tmp_path, out, text_column="later")
    words = build(tmp_path, out, text_column="after").vocabulary.words()
    assert "vault" in words
    assert "bank" not in words


def test_the_order_of_files_and_the_number_of_workers_change_nothing(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 9000)
    files = sorted(texts.iterdir())
    one = build(files, tmp_path / "one", workers=1)
    three = build(files[::-1], tmp_path / "three", workers=3)
    assert contents(one.path) == contents(three.path)


def test_the_seed_the_topics_and_the_language_each_have_an_effect(shared_texts, out, reference):
    assert not np.array_equal(build(shared_texts, out, seed=1).space.dive, reference.space.dive)
    assert build(shared_texts, out, topics=5).space.topics == 5 != reference.space.topics
    assert "with" in build(shared_texts, out, language="Welsh").vocabulary.words()
    assert "with" not in reference.vocabulary.words()


def test_a_base_lends_its_topics_and_the_lines_are_the_corpus_own(tmp_path, out, model):
    lines = ["The bank lent money at interest for a zorbel.", "A boat sank by the river bank."]
    (tmp_path / "few.txt").write_text("\n".join(lines * 3))
    small = build(tmp_path / "few.txt", out, base=model.path)
    assert np.array_equal(small.space.top_words, model.space.top_words)
    assert small.senses("bank").raw_counts[-1] == 6
    assert small.induce("zorbel").mentions.copies.tolist() == [3]
    with pytest.raises(UnknownWord):
        small.senses("guitar")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topics": 1}, "Ask for 2 to"),
        ({"topics": 900}, "ask for fewer topics"),
        ({"seed": -1}, "out of range"),
        ({"workers": 0}, "1 or more"),
        ({"language": "jp"}, "not a language code"),
        ({"preset": "fast"}, "no preset"),
        ({"vectors": "absent.bin"}, "no file of vectors"),
        ({"base": "absent"}, "no model"),
        ({"base": "english", "topics": 9}, "Leave out the topics"),
    ],
)
def test_an_impossible_option_is_refused(shared_texts, out, options, message):
    with pytest.raises(WsiError, match=message):
        build(shared_texts, out, **options)


def test_a_corpus_on_one_line_is_read_to_its_end(tmp_path, out):
    text = " ".join(document["text"] for document in planted_documents(120))
    (tmp_path / "line.txt").write_text(text + " zebra" * 5)
    model = build(iter([tmp_path / "line.txt"]), out)
    assert model.info()["tokens"] == len(text.split()) + 5 > 10_000
    assert len(model.induce("zebra").mentions) == 5


def test_one_off_words_are_counted_but_get_no_place(texts, out, reference):
    noise = " ".join(f"q{number:x}".translate(LETTERS) for number in range(5000))
    (texts / "scan.txt").write_text(noise)
    model = build(texts, out, language="en")
    assert model.corpus.tokens == reference.corpus.tokens + 5000
    assert model.vocabulary.words() == reference.vocabulary.words()


def test_a_changed_file_with_its_old_size_and_date_is_read_again(texts, out):
    interrupt(texts, out)
    file = texts / "000.txt"
    before = file.stat()
    file.write_text("zebra " * 5 + file.read_text()[30:])
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "zebra" in build(texts, out).vocabulary.words()


def test_changed_metadata_gives_another_id(texts, out, reference):
    (texts / "000.txt").rename(texts / "000-draft.txt")
    assert build(texts, out).id != reference.id


def test_a_stopped_build_resumes_only_with_the_same_settings(shared_texts, out, reference):
    interrupt(shared_texts, out, at="Saving", seed=1)
    interrupt(shared_texts, out, at="Saving")
    with pytest.raises(WsiError, match="no file"):  # a slip of the finger costs nothing
        build(shared_texts / "absent", out)
    assert not out.exists()
    model, stages = stages_of(shared_texts, out)
    assert stages == {"Saving"}
    assert contents(model.path) == contents(reference.path)
    assert list(out.parent.iterdir()) == [out]


BUILD_THEN_DIE = """
import pathlib, sys, time, psutil, wsi_core
texts, out = map(pathlib.Path, sys.argv[1:])
def die(stage, done):
    if stage == "Learning topics" and done > 0.5:
        while not (out.with_name(".model.building") / "journal.json").exists():
            time.sleep(0.01)
        psutil.Process().kill()
wsi_core.build(texts, out)
wsi_core.build(texts, out, topics=5, progress=die)
"""


def test_a_killed_build_leaves_the_old_model_and_resumes(shared_texts, out, reference):
    command = [sys.executable, "-c", BUILD_THEN_DIE, shared_texts, out]
    assert subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, timeout=200).returncode
    assert contents(out) == contents(reference.path)  # under another hash seed, too
    model, stages = stages_of(shared_texts, out, topics=5)
    assert "Learning topics" in stages
    assert "Reading files" not in stages
    assert contents(model.data) == contents(build(shared_texts, out / ".." / "b", topics=5).data)


@pytest.mark.parametrize(
    "writer", ["text.blocks.save_arrays", "dive.space.save_arrays", "storage.folders.write_json"]
)
def test_a_full_disk_loses_nothing(shared_texts, out, reference, monkeypatch, writer):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    shutil.copytree(reference.path, out)
    monkeypatch.setattr(f"wsi_core.{writer}", full)
    with pytest.raises(WsiError, match=r"No space left.*free disk space"):
        build(shared_texts, out, seed=1)
    assert contents(out) == contents(reference.path)
    assert list(out.parent.iterdir()) == [out]


def test_two_builds_cannot_write_one_model(shared_texts, out):
    with open_staging(out) as staging:
        with pytest.raises(WsiError, match="Another build"):
            build(shared_texts, out)
        assert staging.folder.exists()


def test_a_model_inside_its_input_folder_is_never_read_as_text(texts, reference):
    build(texts, texts / "model")
    interrupt(texts, texts / "model", seed=1)
    again = build(texts, texts / "model")
    assert again.id == reference.id
    assert not again.report()["skipped"]
    with pytest.raises(WsiError, match="not a model"):
        build(texts, texts)


def test_spanish_is_detected_beside_many_small_english_files(texts, out, caplog):
    (texts / "novela.txt").write_text(spanish(1500), "utf-8")
    model = build(texts, out)
    assert model.language == model.settings["language"] == "es"
    assert {"estado", "sentido"} <= set(model.vocabulary.words())
    assert not {"haber", "había", "ser", "tienen", "para"} & set(model.vocabulary.words())
    assert "looks English, but all of it is read as Spanish" in caplog.text


def test_an_english_opening_does_not_decide_the_language(tmp_path, out, monkeypatch):
    rows = [*planted_documents(20), *({"text": spanish(10, seed)} for seed in range(80))]
    (tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, rows)))
    monkeypatch.setattr(preview, "_CHARACTERS", 5000)
    assert building.preview(building.find_sources([tmp_path])).language.code == "en"
    assert build(tmp_path / "all.jsonl", out).language == "es"


def test_spanish_is_read_as_english_only_on_request_and_with_a_notice(tmp_path, out, model):
    (tmp_path / "novela.txt").write_text(spanish(200), "utf-8")
    with pytest.raises(WsiError, match=r"in Spanish, but the base model .* is in English"):
        build(tmp_path / "novela.txt", out, base=model.path)
    build(tmp_path / "novela.txt", out, language="en")
    assert "100% of the text looks Spanish" in load(out).report()["notices"][0]


@pytest.mark.parametrize("suffix", ["conllu", "vert"])
def test_supplied_lemmas_and_tags_tell_words_apart(tmp_path, out, model, suffix):
    sentences = [
        "They/they/PRON saw/saw/VERB the/the/DET tree/tree/NOUN",
        "We/we/PRON saw/see/VERB two/two/NUM saws/saw/NOUN",
    ]
    lines = []
    for sentence in sentences * 4 + sentences[:1]:
        tokens = [token.replace("/", "\t") for token in sentence.split()]
        if suffix == "conllu":
            lines += [f"{n}\t{token}" + "\t_" * 6 for n, token in enumerate(tokens, 1)] + [""]
        else:
            lines += ["<s>", *tokens, "</s>"]
    (tmp_path / f"tagged.{suffix}").write_text("\n".join(lines) + "\n")
    tagged = build(tmp_path / f"tagged.{suffix}", out, language="en", base=model.path)
    counts = {pos: tagged.senses("saw", pos=pos).raw_counts[-1] for pos in (None, "VERB", "noun")}
    assert counts == {None: 9, "VERB": 5, "noun": 4}
    assert tagged.senses("see").raw_counts[-1] == 4


def test_a_text_column_without_a_table_is_refused(tmp_path, out):
    (tmp_path / "letter.txt").write_text("There are no columns in this letter.")
    with pytest.raises(WsiError, match="Leave out the text column"):
        build(tmp_path / "letter.txt", out, text_column="body")
