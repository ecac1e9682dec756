from itertools import permutations

import numpy as np
import pytest

from wsi_core.reading.documents import Context

EVERYWHERE = '"the"'  # it has a sense for each subject
SENSE = {number: f"{EVERYWHERE}#{number}" for number in range(1, 5)}


def subject_of(model, cut, line):
    (document,) = model.corpus.document_of(cut.induction.mentions[[line]].positions)
    return model.corpus.metadata(document)["subject"]


@pytest.mark.parametrize("way", ["split", "keep"])
def test_starred_and_labelled_lines_go_with_their_half(own_model, way):
    halves = own_model.senses("bank", 2).line_senses
    lines = [int(np.flatnonzero(halves == half)[5]) for half in (0, 1)]
    editor = own_model.edit(own_model.senses("bank", 1))
    editor.star(lines)
    cut = (
        editor.split("bank#1")
        if way == "split"
        else own_model.edit(own_model.senses("bank", 2)).keep()
    )
    assert [next(iter(sense.best_lines)) for sense in cut] == lines
    for sense in cut:
        assert len({subject_of(own_model, cut, line) for line in sense.best_lines}) == 1


def test_another_cut_keeps_discards_merges_and_names_and_says_so(own_model):
    editor = own_model.edit(own_model.senses(EVERYWHERE, 4))
    gone = editor.cut[3].leaves
    editor.discard(SENSE[4])
    merged = editor.merge([SENSE[1], SENSE[2]])[0].leaves
    editor.rename(SENSE[1], "merged")
    editor.rename(SENSE[3], "third")

    finer = own_model.edit(own_model.senses(EVERYWHERE, editor.cut.max_k))
    assert [effect.split("” ")[1][:12] for effect in finer.effects_of_keeping()] == [
        "stays discar",
        "stays merged",
    ]
    cut = finer.keep()
    assert (cut[0].id, cut[0].label, cut[0].leaves) == (SENSE[1], "merged", merged)
    assert (cut.leaf_senses[list(gone)] == -1).all()

    whole = own_model.edit(own_model.senses(EVERYWHERE, 1))
    assert "come together" in whole.effects_of_keeping()[-1]
    (sense,) = whole.keep()
    assert set(sense.label.split("; ")) == {"merged", "third"}
    assert set(sense.leaves).isdisjoint(gone)


def test_a_restored_sense_is_back_in_its_place(own_model):
    editor = own_model.edit(own_model.senses(EVERYWHERE, 4))
    editor.nest(SENSE[2], SENSE[1])
    before = [(sense.id, sense.parent) for sense in editor.nest(SENSE[3], SENSE[2])]
    for pair in permutations([sense for sense, _ in before], 2):
        for order in (pair, pair[::-1]):
            for sense in pair:
                editor.discard(sense)
            for sense in order:
                editor.restore(sense)
            assert [(sense.id, sense.parent) for sense in editor.cut] == before


def test_a_merge_outlasts_a_coarser_cut_and_binds_nothing_else(own_model):
    merged = own_model.edit(own_model.senses(EVERYWHERE, 4)).merge([SENSE[1], SENSE[4]])
    for k in (1, 4):
        cut = own_model.edit(own_model.senses(EVERYWHERE, k)).keep()
    assert {sense.leaves for sense in cut} == {sense.leaves for sense in merged}


def test_a_line_whose_star_is_removed_is_no_longer_an_example(own_model):
    editor = own_model.edit(own_model.senses("bank", 1))
    line = next(line for line in range(9) if line not in editor.cut[0].best_lines)
    assert line in editor.star([line])[0].best_lines
    assert line not in editor.star([line], on=False)[0].best_lines


def test_three_lines_of_a_fixed_phrase_bring_the_others(own_model):
    editor = own_model.edit("bank")
    lines = editor.cut.induction.mentions.sentences()
    before = [" ".join(line.parts[0].split()[-2:]) if line.word == "bank" else "" for line in lines]
    phrase = max((words for words in before if " " in words), key=before.count)
    own = {line for line, words in enumerate(before) if words == phrase}
    editor.create(sorted(own)[:3], "a phrase")
    cut = editor.teach().cut
    assert len(own) > 4 and own <= set(np.flatnonzero(cut.line_senses == cut.k - 1))


def test_tagging_uses_kept_phrases_and_forms_and_names_a_discarded_sense(own_model):
    own_model.edit("the bank").keep()
    own_model.edit('"rocks"').keep()
    tags = own_model.tag("The loan of the bank and the granite of rocks in lava.")
    assert {"the bank", '"rocks"'} <= {tag.word for tag in tags if tag.sense_id}

    money = [Context("bank", "A loan of credit with a bank in cash.")]
    own_model.edit("bank").discard(own_model.tag_contexts(money)[0].sense_id)
    (tag,) = own_model.tag_contexts(money)
    assert (tag.sense_id, tag.note) == (None, "you discarded its sense")
