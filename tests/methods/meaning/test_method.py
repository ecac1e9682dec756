import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import wsi_core
from tests.corpora import spanish
from wsi_core import Context, WsiError
from wsi_core.cli import main
from wsi_core.comparing.polysemy import most_polysemous
from wsi_core.encoder.sentences import read_tokens
from wsi_core.library.packing import pack
from wsi_core.methods.meaning import reading
from wsi_core.methods.meaning.sampling import sample_of
from wsi_core.methods.meaning.settings import MeaningSettings
from wsi_core.senses.advice import finer_cut, near_duplicates
from wsi_core.senses.cut import cut_tree
from wsi_core.tagging import files
from wsi_core.text.locating import index_texts
from wsi_core.workers import Workers

UNSEEN = {
    "money": "She keeps her wages in a bank that pays good interest.",
    "river": "Reeds grew along the bank of the brook.",
    "verb": "The aircraft banked to the left.",
    "name": "A letter came from Joseph Banks.",
}


def kinds_of(model, cut):
    documents = model.corpus.document_of(cut.induction.mentions.positions)
    return np.array(model.corpus.field("kind"))[documents]


def sense_of(model, cut, kind):
    return cut[np.bincount(cut.line_senses[kinds_of(model, cut) == kind]).argmax()]


def with_settings(model, **changes):
    method = replace(model.method(), settings=MeaningSettings(**changes))
    model._methods["meaning"] = model._usual = method
    return model


def test_word_classes_part_first_and_names_come_last(banks):
    cut = banks.senses("bank", 4)
    assert cut.induction.method.name == "meaning"
    assert adjusted_rand_score(kinds_of(banks, cut), cut.line_senses) > 0.95
    assert [sense.pos for sense in banks.senses("bank", 3)] == ["noun", "verb", "proper noun"]
    assert cut[-1].label.endswith("Joseph Banks")


def test_a_sense_reads_as_an_entry(banks):
    cut = banks.senses("bank", 4)
    money, river = (sense_of(banks, cut, kind) for kind in ("money", "river"))
    assert {"shore", "coast", "shoreline", "beach"} & set(river.synonyms)
    assert not {"bank", "banker", "banking"} & set(money.synonyms)
    patterns = {pattern.text: pattern for sense in cut for pattern in sense.patterns}
    assert patterns["central bank"].relation == "modifier"
    lines = cut.induction.mentions.sentences()
    assert patterns["bank of the river"].count == sum("the river" in line.text for line in lines)
    assert any(p.relation == "object" for p in sense_of(banks, cut, "verb").patterns)
    assert sum(river.forms.values()) == river.count


def test_a_word_class_can_be_asked_for_in_untagged_text(banks):
    verb = banks.senses("bank/VERB", 1)
    assert set(kinds_of(banks, verb)) == {"verb"}
    assert verb.mentions == sense_of(banks, banks.senses("bank", 3), "verb").count
    assert banks.senses("bank", 1, pos="verb")[0].id == "bank/VERB#1"
    tags = banks.tag(" ".join(UNSEEN.values()), ["bank/VERB"])
    assert [tag.pos for tag in tags] == ["verb"]
    with pytest.raises(WsiError, match="Its classes are: noun, verb, proper noun"):
        banks.senses("bank/ADV")
    with pytest.raises(WsiError, match="only the method meaning"):
        banks.senses("bank/VERB", method="refined")


@pytest.mark.parametrize("k", [None, 2, 7])
def test_every_interface_agrees_with_and_without_stored_trees(
    own_banks, banks, banks_file, tmp_path, k
):
    cut = banks.senses("bank", k)
    own_banks.grow_trees(workers=1)
    assert own_banks.senses("bank", k).to_dict() == cut.to_dict()
    options = ["--model", own_banks.path, "--words", "bank", *(["-k", k] if k else [])]
    assert main(list(map(str, ["tag", banks_file, "--out", tmp_path / "o.csv", *options]))) == 0
    rows = csv.DictReader((tmp_path / "o.csv").read_text("utf-8-sig").splitlines())
    by_text = {row["context"]: row for row in rows}
    lines = cut.induction.mentions.sentences()
    for line, sense, sure in zip(lines, cut.line_senses, cut.line_confidences, strict=True):
        row = by_text[line.text]
        assert row["predict_sense_id"] == cut[sense].id and cut[sense].pos in (
            "",
            row["predict_pos"],
        )
        assert float(row["predict_confidence"]) == pytest.approx(sure, abs=0.01)


def test_new_lines_get_their_sense_and_class(banks):
    cut = banks.senses("bank", 4)
    tags = banks.tag_contexts([Context("bank", text) for text in UNSEEN.values()], 4)
    assert [tag.sense_id for tag in tags] == [sense_of(banks, cut, kind).id for kind in UNSEEN]
    assert [tag.pos for tag in tags] == ["noun", "noun", "verb", "proper noun"]
    (unlisted,) = banks.tag_contexts([Context("card", "They carded the wool by hand.")])
    assert unlisted.pos == "verb"


def test_the_sample_comes_first_and_says_so_and_then_every_line(own_banks):
    model = with_settings(own_banks, sample=60)
    first = model.senses("bank", sample=True)
    whole = model.senses("bank")
    assert (first.mentions, first.to_dict()["sampled_from"]) == (60, whole.mentions)
    assert "sample" in first.caveat and whole.caveat is None
    assert [sense.label for sense in first] == [sense.label for sense in whole]
    places = first.induction.places_among(whole.induction.mentions)
    assert np.array_equal(whole.line_senses[places], first.line_senses)


def test_a_cut_that_was_kept_from_the_sample_holds_for_every_line(own_banks):
    model = with_settings(own_banks, sample=60)
    editor = model.edit(model.senses("bank", 4, sample=True))
    editor.rename("bank#1", "mine")
    editor.move([0], to="bank#2")
    moved = editor.cut.induction.mentions.positions[0]
    whole = model.senses("bank")
    assert whole.mentions > 60 and not whole.entry.is_carried and whole[0].label == "mine"
    assert whole.induction.mentions.positions[whole.labelled].tolist() == [moved]


def test_a_large_corpus_stores_the_same_trees_from_a_part_of_its_lines(own_banks):
    model = with_settings(own_banks, read_tokens=1000)
    mentions = model.corpus.mentions(model.vocabulary.ids["bank"])
    grown = model.method().induce(model.headword("bank"), mentions, None)
    model.grow_trees(workers=1)
    stored = model.induce("bank", sample=True)
    assert stored.is_sample and np.array_equal(stored.leaves, grown.leaves)
    assert len(model.induce("bank").mentions) == len(mentions)
    (bank,) = (word for word in most_polysemous(model) if word.cut.word == "bank")
    assert bank.mentions == len(mentions)


def test_reading_goes_on_where_it_stopped(own_banks, monkeypatch):
    monkeypatch.setattr(reading, "_TASK_SENTENCES", 50)
    sizes = []

    def counting(transformer, text, positions, workers):
        sizes.append(len(positions))
        return read_tokens(transformer, text, positions, workers)

    def stopping(stage, done):
        if done > 0.2:
            raise KeyboardInterrupt

    monkeypatch.setattr(reading, "read_tokens", counting)
    with pytest.raises(KeyboardInterrupt):
        own_banks.grow_trees(workers=1, progress=stopping)
    own_banks.grow_trees(workers=1)
    assert sum(sizes) == len(own_banks.corpus.postings)


def test_a_word_s_reading_depends_on_its_sentence_alone(banks):
    long = "The " + "very old and quite large " * 30 + "bank fell."
    alone, among = (
        index_texts(banks.vocabulary, texts)
        for texts in ([long], ["It rained. " + long, "A bank."])
    )
    transformer, bank = wsi_core.load_encoder().transformer, banks.vocabulary.ids["bank"]
    (one,) = read_tokens(transformer, alone, np.flatnonzero(alone.terms == bank), Workers())
    words = np.flatnonzero(among.terms >= banks.vocabulary.first_word)
    two = read_tokens(transformer, among, words, Workers())[among.terms[words] == bank][0]
    assert np.abs(one["sense"].astype(int) - two["sense"]).max() <= 1


def test_words_share_their_samples_sentences(banks):
    banks_, rivers = (banks.corpus.mentions(banks.vocabulary.ids[w]) for w in ("bank", "river"))
    chosen = [
        set(m.text.sentence_of(sample_of(m, len(m) // 4).positions)) for m in (banks_, rivers)
    ]
    assert len(chosen[0] & chosen[1]) >= 0.75 * len(chosen[1])


def test_a_pattern_can_be_made_a_rule(own_banks, capsys):
    editor = own_banks.edit(own_banks.senses("bank", 4))
    has_it = np.array(["central bank" in s.text for s in editor.cut.induction.mentions.sentences()])
    before = editor.cut.line_senses
    cut = editor.create_by_rule("central bank")
    assert (cut[-1].label, cut[-1].pos, cut[-1].count) == ("“central bank”", "noun", has_it.sum())
    assert np.array_equal(cut.line_senses[~has_it], before[~has_it])
    assert [t.sense_id for t in own_banks.tag("Two central banks met.", ["bank"])] == [cut[-1].id]
    line = int(has_it.argmax())
    assert editor.move([line], to="bank#1").line_senses[line] == 0  # a label wins
    editor.undo()
    main(
        [
            "export",
            "--model",
            str(own_banks.path),
            "--format",
            "json",
            "--out",
            str(out := own_banks.path.with_name("kept.json")),
        ]
    )
    assert json.loads(out.read_text())["words"][0]["rules"][0]["text"] == "central bank"
    assert np.array_equal(editor.remove_rule("central bank").line_senses, before)
    with pytest.raises(WsiError, match="no pattern 'piggy bank'"):
        editor.add_rule("piggy bank", None)


def test_a_distinct_group_in_one_sense_is_pointed_out(own_banks):
    cut = with_settings(own_banks, ambiguous=2).senses("bank")
    finer = finer_cut(cut)
    assert (cut.k, finer.k) == (3, 4)
    assert finer.label == sense_of(own_banks, own_banks.senses("bank", 4), "river").label


def test_near_duplicates_are_suggested_for_merging(banks):
    induction = banks.induce("bank")
    assert not near_duplicates(cut_tree(induction, 4))
    finest = wsi_core.load().senses("bank", wsi_core.load().senses("bank").max_k)
    classes, pairs = {sense.id: sense.pos for sense in finest}, near_duplicates(finest)
    is_river = {sense.id: "shore" in sense.synonyms for sense in finest}
    assert pairs and all(classes[one] == classes[two] == "noun" for one, two in pairs)
    assert all(is_river[one] == is_river[two] for one, two in pairs)


def test_another_language_goes_by_subject(tmp_path):
    (tmp_path / "es.txt").write_text(spanish(300), "utf-8")
    model = wsi_core.build(tmp_path / "es.txt", tmp_path / "es", language="es")
    assert model.method().name == "refined"
    with pytest.raises(WsiError, match="need English"):
        model.senses("puerto", method="meaning")


def test_a_packed_model_has_true_counts_and_phrases_but_no_text(
    banks_file, few_example_articles, tmp_path
):
    whole = wsi_core.build(banks_file, tmp_path / "whole", language="en", topics=4)
    pack(whole, tmp_path / "small", words=60)
    small = wsi_core.load(tmp_path / "small")
    for method in ("meaning", "refined"):
        packed, built = (model.senses("bank", method=method) for model in (small, whole))
        assert [(s.label, s.count) for s in packed] == [(s.label, s.count) for s in built]
    packed, built = small.senses("bank"), whole.senses("bank")
    assert [sense.forms for sense in packed] == [sense.forms for sense in built]
    assert "central bank" in {pattern.text for sense in packed for pattern in sense.patterns}
    assert small.senses("credit cards").mentions == whole.senses("credit card").mentions
    stored = b"".join(path.read_bytes() for path in small.path.rglob("*") if path.is_file())
    assert b"central bank" in stored and b"on the bank of the river" not in stored

    assert with_settings(wsi_core.load(small.path), ambiguous=0.9).forest
    assert not with_settings(wsi_core.load(small.path), topics=0.1).forest
    whole.grow_trees(workers=1)
    assert not with_settings(wsi_core.load(whole.path), ambiguous=0.9).forest

    pack(whole, tmp_path / "small", words=5)
    assert wsi_core.load(tmp_path / "small").vocabulary.words() == small.vocabulary.words()


def test_processes_tag_as_threads_do(own_banks, banks_file, tmp_path, monkeypatch):
    own_banks.grow_trees(workers=1)
    files.tag_files(own_banks, [banks_file], tmp_path / "threads.tsv", workers=1)
    monkeypatch.setattr(files, "_SLOW_BYTES_WORTH_PROCESSES", 0)
    monkeypatch.setattr(files, "_SLOW_BATCH_CHARACTERS", 5000)
    monkeypatch.setattr(files, "_decide", None)  # so only another process can do it
    files.tag_files(own_banks, [banks_file], tmp_path / "processes.tsv", workers=2)
    assert (tmp_path / "threads.tsv").read_bytes() == (tmp_path / "processes.tsv").read_bytes()


def test_a_context_s_tag_does_not_depend_on_its_neighbours(banks):
    small = Context("bank", "we met joseph banks. then he left")
    (alone,) = banks.tag_contexts([small], 4)
    assert banks.tag_contexts([Context("bank", "The Bank Of England"), small], 4)[1] == alone


def test_a_taught_word_is_tagged_alike_whether_or_not_its_lines_were_read(own_banks):
    model = with_settings(own_banks, sample=60)
    editor = model.edit(model.senses("bank", 4))
    lines = editor.cut.induction.mentions.sentences()
    editor.create([at for at, line in enumerate(lines) if "mortgage" in line.text][-6:], "lender")
    cut = editor.teach().cut
    fresh = with_settings(wsi_core.load(model.path), sample=60)
    tags = fresh.tag_contexts([replace(line, word="bank") for line in lines])
    assert [tag.sense_id for tag in tags] == [cut[sense].id for sense in cut.line_senses]


def test_merging_two_word_classes_leaves_each_mention_its_own(own_banks):
    editor = own_banks.edit(own_banks.senses("bank", 3))
    assert editor.merge([sense.id for sense in editor.cut][:2])[0].pos == ""
    contexts = [Context("bank", UNSEEN[kind]) for kind in ("river", "verb")]
    assert [tag.pos for tag in own_banks.tag_contexts(contexts)] == ["noun", "verb"]
    editor.set_pos("noun", "bank#1")
    assert [tag.pos for tag in own_banks.tag_contexts(contexts)] == ["noun", "noun"]


def test_a_rule_on_the_bundled_model_moves_all_the_lines_that_it_counts(home):
    model = wsi_core.load()
    before = model.senses("bank")
    sense, pattern = next((s, p) for s in before for p in s.patterns if p.text == "central bank")
    after = model.edit(before).create_by_rule("central bank")
    assert after[-1].count >= pattern.count > 50
    assert sum(s.count for s in after) == before.mentions
    assert pattern not in after[sense.number - 1].patterns
