import csv
import json
import math
import random
import re

import numpy as np
import pytest

import wsi_core
from tests.conftest import planted_documents, subject_words
from wsi_core import WsiError
from wsi_core.cli import main
from wsi_core.comparing.company import collocations, nearest_senses
from wsi_core.comparing.polysemy import most_polysemous
from wsi_core.comparing.shares import across_corpora, by_field
from wsi_core.comparing.shifts import Contrast, find_shifts
from wsi_core.comparing.trees import AllTrees
from wsi_core.figures.comparison import shares_figure
from wsi_core.reading.documents import Context


def later_documents():
    """From 1966 on, no bank has a river, and banks are central. Rocks stay as they were."""
    rng = random.Random(3)
    for document in planted_documents(seed=3):
        if document["year"] >= 1966:
            word = "shore" if document["subject"] == "river" else "central of the bank"
            document["text"] = re.sub(r"\bbanks?\b", word, document["text"])
        yield document | {"coin": rng.choice(["<b>heads", "tails"])}


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("changed")
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, later_documents())))
    built = wsi_core.build(
        folder / "in.jsonl", folder / "changed", language="en", topics=12, method="refined"
    )
    built.grow_trees(workers=1)
    return built


def sense_about(cut, subject):
    words = set(subject_words(subject))
    return max(range(cut.k), key=lambda index: len(words.intersection(cut[index].words)))


def run(capsys, model, *arguments):
    code = main([*map(str, arguments), "--model", str(model.path)])
    return code, *capsys.readouterr()


def test_shares_by_subject_follow_the_planted_senses(model):
    cut = model.senses("bank", 2)
    comparison = by_field(model, cut, "subject")
    rows = {(row["group"], row["sense"]): row for row in comparison.rows()}
    for subject in ("money", "river"):
        row = rows[subject, cut[sense_about(cut, subject)].id]
        texts = (d["text"] for d in planted_documents() if d["subject"] == subject)
        assert row["mentions"] == sum(len(re.findall(r"\bbanks?\b", text)) for text in texts)
        assert 0.85 < row["low"] < row["share"] <= row["high"]
    assert rows["sport", "bank#1"]["share"] is None
    for sample in comparison.samples:
        documents = model.corpus.document_of(cut.induction.mentions[sample.lines].positions)
        assert {model.corpus.metadata(d)["subject"] for d in documents} <= {sample.name}


def test_another_corpus_is_tagged_as_its_text_would_be(model, changed):
    cut = model.senses("bank", 2)
    _, visited = across_corpora(model, cut, [changed]).samples
    contexts = [Context("bank", c.text, c.span) for c in visited.mentions.paragraphs(400)]
    assert len(contexts) == changed.senses("bank").mentions
    assert [cut[s].id for s in visited.senses] == [
        t.sense_id for t in model.tag_contexts(contexts, 2)
    ]
    with pytest.raises(WsiError, match="itself"):
        across_corpora(model, cut, [model])


def test_the_changed_word_comes_first(changed):
    contrast = Contrast.of_field(changed, "year", ["1950-1965"])
    shift, *others = find_shifts(contrast).found
    assert shift.word == "bank"
    assert "rock" not in [other.word for other in others]
    cut = changed.senses("bank")
    rows = [row for row in contrast.compare(cut).rows() if row["sense"] == shift.sense]
    assert [(row["share"], row["mentions"]) for row in rows] == [
        (shift.first_share, shift.first_mentions),
        (shift.second_share, shift.second_mentions),
    ]
    assert 0.2 < shift.least_difference < abs(shift.first_share - shift.second_share)


def test_a_random_split_shows_nothing(changed):
    shifts = find_shifts(Contrast.of_field(changed, "coin"))
    assert shifts.tested >= 2
    assert not shifts.found


def test_shifts_between_corpora_agree_with_the_words_own_chart(own_model, changed):
    contrast = Contrast.of_corpora(own_model, changed)
    (shift,) = find_shifts(contrast).found
    rows = contrast.compare(own_model.senses("bank")).rows()
    shares = [row["share"] for row in rows if row["sense"] == shift.sense]
    assert shares == [shift.first_share, shift.second_share]


def test_rankings_follow_kept_senses(changed, home):
    assert {word.cut.word for word in most_polysemous(changed, 2)} == {"bank", "rock"}
    for sense in changed.senses("bank"):
        changed.edit("bank").rename(sense.id, f"mine {sense.number}")
    changed.edit(changed.senses("rock", 1)).keep()
    assert "rock" not in [word.cut.word for word in most_polysemous(changed)]
    assert most_polysemous(changed)[0].cut[0].label == "mine 1"
    shift = find_shifts(Contrast.of_field(changed, "year", ["1950-1965"])).found[0]
    assert shift.label.startswith("mine")


def test_collocations_belong_to_their_sense(changed):
    cut = changed.senses("bank", 2)
    money, river = (sense_about(cut, subject) for subject in ("money", "river"))
    best = collocations(changed, cut, money)[0]
    assert (best.word, best.pattern) == ("central", "central of the bank")
    lines = cut.induction.mentions[best.lines].sentences()
    assert all("central" in line.text for line in lines)
    frequency = sum(document["text"].count("central") for document in later_documents())
    dice = 2 * len(lines) / (cut[money].count + frequency)
    assert best.log_dice == pytest.approx(14 + math.log2(dice), abs=0.01)
    assert {each.word for each in collocations(changed, cut, river)} <= set(subject_words("river"))


def test_nearest_senses_are_on_the_same_subject(model):
    cut = model.senses("rock", 2)
    neighbours = nearest_senses(model, cut)
    for subject in ("music", "stone"):
        words = {each.word for each in neighbours[sense_about(cut, subject)]}
        assert len(words & set(subject_words(subject))) == 6


def test_group_names_stay_text_in_the_chart(changed):
    figure = shares_figure(by_field(changed, changed.senses("bank"), "coin"))
    assert "<b>heads" not in json.dumps(figure)
    assert figure["layout"]["xaxis"]["ticktext"][0].startswith("&lt;b&gt;heads")


def test_the_commands(changed, model, capsys, tmp_path):
    assert re.search(r"1950s +\d+ +\d+% \(\d+-\d+\)", run(capsys, changed, "compare", "bank")[1])
    rows = json.loads(run(capsys, changed, "compare", "bank", "--against", model.path, "--json")[1])
    assert {row["group"] for row in rows} == {"changed", "planted"}
    assert "central of the bank" in run(capsys, changed, "compare", "bank", "--company")[1]
    assert len(json.loads(run(capsys, changed, "discover", "--top", 1, "--json")[1])["words"]) == 1
    assert "bank#" in run(capsys, changed, "discover", "--by", "year", "--first", "1950s")[1]
    run(
        capsys,
        changed,
        "discover",
        "--by",
        "year",
        "--first",
        "1950s",
        "--out",
        tmp_path / "out.csv",
    )
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["word"] == "bank"
    code, _, message = run(capsys, changed, "discover", "--by", "year", "--first", "1800s")
    assert (code, "1950 to 2009" in message) == (1, True)


def test_walking_all_trees_at_once_agrees_with_each_tree(changed):
    trees = AllTrees(changed.forest)
    ks = np.random.default_rng(0).integers(1, trees.sizes + 1)
    assert ks.max() > 2
    parts = np.split(trees.parts(ks), trees.first_leaves[1:])
    each = [changed.forest.tree(term) for term in trees.terms]
    for tree, k, own in zip(each, ks, parts, strict=True):
        assert len(set(zip(own, tree.groups(k), strict=True))) == len(set(own)) == k
    expected = np.concatenate([tree.members @ tree.counts for tree in each])
    assert np.array_equal(trees.sums(changed.forest.arrays["counts"]), expected)
