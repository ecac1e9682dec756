import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wsi_core
from wsi_core import WsiError
from wsi_core.reading.documents import Context


@pytest.fixture
def editor(own_model):
    return own_model.edit(own_model.senses("bank", 2))


def reopened(model, k=None):
    return wsi_core.load(model.path).senses("bank", k)


def ids(cut):
    return [sense.id for sense in cut]


def lines_of(cut, place):
    return np.flatnonzero(cut.line_senses == place).tolist()


def tag(model, line):
    return wsi_core.load(model.path).tag_contexts([Context("bank", line.text, line.span)])[0]


def test_the_first_edit_keeps_the_cut_and_every_view_shows_it(own_model, editor):
    editor.rename("bank#2", "  mine ")
    editor.define("bank#2", "what I mean")
    cut = editor.set_pos("noun")
    assert reopened(own_model).to_dict() == reopened(own_model, 2).to_dict() == cut.to_dict()
    assert (cut.kept, cut[1].label, cut[1].definition, cut[1].pos) == (
        True, "mine", "what I mean", "noun",
    )  # fmt: skip
    (line,) = cut.induction.mentions[[*cut[1].best_lines][:1]].paragraphs()
    assert (tag(own_model, line).sense_id, tag(own_model, line).label) == ("bank#2", "mine")


def test_other_cuts_are_provisional_and_leave_the_edits_alone(own_model, editor):
    editor.rename("bank#1", "mine")
    other = own_model.senses("bank", 1)
    assert (other.provisional, other.kept, ids(other)) == (True, False, ["bank#p1"])
    with pytest.raises(WsiError, match="kept with another cut"):
        own_model.edit(other).rename("bank#p1", "x")
    assert own_model.senses("bank", 2, method="paper").provisional
    assert reopened(own_model)[0].label == "mine"


def test_ids_are_never_reused(own_model, editor):
    before = editor.keep()
    merged = editor.merge(["bank#2", "bank#1"])
    assert [(sense.id, sense.count) for sense in merged] == [("bank#2", before.mentions)]
    again = editor.split("bank#2")
    assert ids(again) == ["bank#2", "bank#3"]
    assert [sense.count for sense in again] == [sense.count for sense in before]
    editor.undo()
    assert ids(editor.split("bank#2")) == ["bank#2", "bank#4"]


def test_keeping_afresh_gives_an_old_id_only_to_the_same_sense(own_model, editor):
    editor.keep()
    editor.undo()
    assert ids(own_model.edit(own_model.senses("bank", 2)).keep()) == ["bank#1", "bank#2"]
    editor.unkeep()
    whole = own_model.edit(own_model.senses("bank", 1)).rename("bank#1", "all")
    assert [(sense.id, sense.label) for sense in whole] == [("bank#3", "all")]


def test_keeping_another_cut_carries_the_work_over(own_model, editor):
    editor.rename("bank#2", "mine")
    line = next(iter(editor.cut[1].best_lines))
    editor.star([line])
    cut = own_model.edit(own_model.senses("bank", 1)).keep()
    assert [(s.id, s.label, next(iter(s.best_lines))) for s in cut] == [("bank#1", "mine", line)]


def test_a_moved_line_stays_moved_everywhere(own_model, editor):
    before, line = editor.cut, next(iter(editor.cut[0].best_lines))
    editor.move([line], "bank#2")
    editor.teach()
    editor.unlabel([line])
    editor.teach()
    cut = editor.move([line], "bank#2")
    assert [sense.count for sense in cut] == [before[0].count - 1, before[1].count + 1]
    assert np.flatnonzero(reopened(own_model).line_senses != before.line_senses).tolist() == [line]
    assert line not in cut[0].best_lines
    assert editor.teach().cut.line_senses[line] == 1
    tagged = tag(own_model, cut.induction.mentions[[line]].sentences()[0])
    assert (tagged.sense_id, tagged.confidence) == ("bank#2", 1)


def test_a_discarded_sense_tags_nothing_until_restored(own_model, editor):
    before = editor.cut
    cut = editor.discard("bank#1")
    assert (ids(cut), cut[0].share, lines_of(cut, -1)) == (["bank#2"], 1, lines_of(before, 0))
    (line,) = cut.induction.mentions[[*before[0].best_lines][:1]].paragraphs()
    assert tag(own_model, line).sense_id is None
    with pytest.raises(WsiError, match="only sense"):
        editor.discard("bank#2")
    assert editor.restore("bank#1")[0].count == before[0].count


def test_teaching_finds_the_rest_of_a_sense_made_from_a_few_lines(own_model):
    truth = own_model.senses("bank", 2)
    hidden = lines_of(truth, 1)
    editor = own_model.edit(own_model.senses("bank", 1))
    cut = editor.create(hidden[::30])
    assert (cut[1].id, cut[1].count) == ("bank#2", len(hidden[::30]))
    given = " ".join(line.text for line in cut.induction.mentions[hidden[::30]].paragraphs())
    assert all(word in given for word in cut[1].label.split(", "))
    change = editor.teach()
    assert np.mean(change.cut.line_senses == truth.line_senses) > 0.9
    assert change.moves == [("bank#1", "bank#2", change.cut[1].count - cut[1].count)]
    assert np.array_equal(reopened(own_model).line_senses, change.cut.line_senses)
    assert np.array_equal(
        change.cut.classify(cut.induction.mentions).senses, change.cut.line_senses
    )
    assert editor.merge(["bank#1", "bank#2"])[0].count == truth.mentions


def test_the_least_certain_lines_are_not_yet_labelled(editor):
    doubtful = editor.least_certain(5)
    assert editor.cut.line_confidences[doubtful].max() <= np.sort(editor.cut.line_confidences)[4]
    editor.move(doubtful, "bank#1")
    assert not set(editor.least_certain(5)) & set(doubtful)


def test_nesting_and_order(editor):
    editor.create([0], "third")
    assert ids(editor.nest("bank#3", "bank#1")) == ["bank#1", "bank#3", "bank#2"]
    assert ids(editor.reorder(["bank#2", "bank#1"])) == ["bank#2", "bank#1", "bank#3"]
    with pytest.raises(WsiError, match="its own subsense"):
        editor.nest("bank#1", "bank#3")
    cut = editor.merge(["bank#2", "bank#1"])
    assert [(sense.id, sense.parent) for sense in cut] == [("bank#2", None), ("bank#3", "bank#2")]


@pytest.mark.parametrize("seed", range(3))
def test_any_edits_keep_the_counts_whole_and_can_be_undone(own_model, editor, seed):
    rng, seen = np.random.default_rng(seed), [editor.keep().to_dict()]
    for _ in range(30):
        a, b = map(str, rng.choice(ids(editor.cut), 2))
        lines, revision = rng.choice(editor.cut.mentions, 3), editor.state.revision
        action, *arguments = [
            ("merge", [a, b]), ("split", a), ("discard", a), ("nest", a, b), ("reorder", [a, b]),
            ("move", lines, a), ("move", lines, None), ("create", lines), ("star", lines),
            ("teach",), ("recut",),
        ][rng.integers(11)]  # fmt: skip
        try:
            if action == "recut":
                editor = own_model.edit(own_model.senses("bank", int(rng.integers(1, 3))))
                action = "keep"
            getattr(editor, action)(*arguments)
        except WsiError:
            assert editor.state.revision == revision
        cut = editor.cut
        assert [s.count for s in cut] == [len(lines_of(cut, place)) for place in range(cut.k)]
        assert len(set(ids(cut))) == cut.k
        if editor.state.revision != revision:
            seen.append(cut.to_dict())
    assert [editor.undo().to_dict() for _ in seen[1:]] == seen[-2::-1]
    assert [editor.redo().to_dict() for _ in seen[1:]] == seen[1:]


def test_two_tabs_lose_no_edit(own_model):
    tabs = [wsi_core.load(own_model.path) for _ in range(4)]
    editors = [tab.edit(tab.senses("bank", 2)) for tab in tabs]

    def work(tab):
        for line in range(tab, 20, 4):
            editors[tab].move([line], "bank#1")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert np.flatnonzero(reopened(own_model).labelled).tolist() == list(range(20))
    editors[0].merge(["bank#1", "bank#2"])
    with pytest.raises(WsiError, match="another tab"):
        editors[1].rename("bank#2", "too late")


def test_a_process_that_dies_in_an_edit_keeps_those_before_and_loads_no_sklearn(own_model):
    script = """
import os, sys, wsi_core
from wsi_core.inventory import store
editor = wsi_core.load(sys.argv[1]).edit("bank")
editor.rename("bank#1", "saved")
append = store._append
store._append = lambda *arguments: (append(*arguments), os._exit(7 + ("sklearn" in sys.modules)))
editor.rename("bank#1", "half written")
"""
    assert subprocess.run([sys.executable, "-c", script, own_model.path]).returncode == 7
    assert reopened(own_model)[0].label == "saved"
