from dataclasses import replace
from itertools import combinations

import msgspec
import numpy as np
import plotly.graph_objects as go
import pytest

from wsi_core.dive.ego import ego_network
from wsi_core.figures.evidence import evidence
from wsi_core.figures.explorer import every_cut, frame_of, sense_cards
from wsi_core.figures.layout import arrange
from wsi_core.figures.network import edge_rows, ego_graph
from wsi_core.figures.style import plotly_text
from wsi_core.figures.tree import Dendrogram, plain_k, tree_figure, tree_rows
from wsi_core.senses.cut import cut_tree
from wsi_core.senses.palette import COLOURS, ink_on, sense_colour


def every_k(model, method=None):
    most = model.senses("bank", method=method).max_k
    return [model.senses("bank", k, method=method) for k in range(1, most + 1)]


@pytest.mark.parametrize("method", ["refined", "paper"])
def test_the_cut_line_crosses_one_branch_for_each_sense(model, method):
    for cut in every_k(model, method):
        traces = go.Figure(tree_figure(cut)).data
        line = traces[0].x[0]
        branches = [trace for trace in traces if trace.mode == "lines" and trace.name != "cut"]
        leaving = [
            trace.line.color
            for trace in branches
            for start, end in zip(trace.x, trace.x[1:], strict=False)
            if None not in (start, end) and start <= line < end
        ]
        assert sorted(leaving) == sorted(sense_colour(sense.number) for sense in cut)


def test_tied_heights_still_give_each_cut_its_own_place(model):
    drawn = Dendrogram.of(model.induce("bank"))
    tied = replace(drawn, tree=replace(drawn.tree, heights=np.zeros_like(drawn.tree.heights)))
    assert (np.diff(tied.cut_places) > 0).all()


def test_a_tree_of_one_leaf_can_be_drawn(model):
    induction = model.induce("bank")
    tree = induction.tree
    first = {name: getattr(tree, name)[:1] for name in "topics centroids counts words".split()}
    first |= {"masses": np.ones(1), "similarity": np.ones((1, 1)), "stability": np.ones(1)}
    stump = replace(tree, **first, merges=tree.merges[:0], heights=tree.heights[:0], suggested_k=1)
    cut = cut_tree(replace(induction, tree=stump, leaves=induction.leaves * 0))
    assert len(msgspec.json.decode(msgspec.json.encode(every_cut(cut.induction)))["frames"]) == 1
    assert (
        len(ego_graph(cut.induction, np.ones(1, int)).nodes),
        len(tree_rows(cut)),
        edge_rows(cut),
    ) == (1, 1, [])


def test_the_frames_of_a_drag_are_the_real_cuts(model):
    scene = msgspec.json.decode(msgspec.json.encode(every_cut(model.induce("bank"))))
    for cut, frame in zip(every_k(model), scene["frames"], strict=True):
        assert frame["traces"] == frame_of(cut)["traces"]
        assert frame["numbers"] == (cut.leaf_senses + 1).tolist()
        sketches = [scene["nodes"][node] for node in frame["nodes"]]
        assert [(s["label"], s["count"]) for s in sketches] == [(s.label, s.count) for s in cut]


def test_another_cut_recolours_the_network_and_moves_nothing(model):
    induction = model.induce("bank")
    one, two = (ego_graph(induction, induction.tree.groups(k) + 1).nodes for k in (1, 2))
    assert [(node["x"], node["y"]) for node in one] == [(node["x"], node["y"]) for node in two]
    assert [node["color"] for node in two] == [
        COLOURS[sense] for sense in model.senses("bank", 2).leaf_senses
    ]


def test_a_corrected_cut_has_no_line_and_keeps_its_colours(own_model):
    cut = own_model.senses("bank", 3)
    youngest = cut.induction.tree.groups(2)[cut[2].leaves[0]]
    merged = own_model.edit(cut).merge([cut[2].id, cut[1 - youngest].id])
    assert plain_k(cut) == 3
    assert plain_k(merged) is None
    assert set(frame_of(merged)["numbers"]) == {3, youngest + 1}


def test_cards_count_forms_and_capitals(model):
    cut = model.senses("bank", 2)
    lines = cut.induction.mentions.sentences()
    for place, card in enumerate(sense_cards(cut)):
        written = [line.word for line, s in zip(lines, cut.line_senses, strict=True) if s == place]
        assert dict(card["forms"]) == {form: written.count(form) for form in written}
        assert card["capitalised"] == sum(form[0].isupper() for form in written)


@pytest.mark.parametrize("seed", range(5))
def test_a_layout_keeps_groups_together_and_boxes_apart(seed):
    rng = np.random.default_rng(seed)
    groups = np.arange(21) % 3
    similarity = (groups == groups[:, None]) + rng.random((21, 21)) / 2
    places = arrange(similarity, np.tile([50, 30], (21, 1)), (400, 440))
    distances = np.linalg.norm(places[:, None] - places, axis=2) + 1e9 * np.eye(21)
    assert (groups[distances.argmin(axis=1)] == groups).all()
    assert all((np.abs(a - b) > [47, 27]).any() for a, b in combinations(places, 2))
    assert (places >= 0).all() and (places <= [400, 440]).all()


def test_figure_2_shows_equations_5_and_3(model):
    space, term = model.space, model.vocabulary.find("bank")
    found, ego = evidence(space, term), ego_network(space, space.dive[term])
    topics = [int(name.split(":")[0]) for name in found.edges.topics]
    places = [ego.topics.tolist().index(topic) for topic in topics]
    columns = space.dive[:, topics] / np.linalg.norm(space.dive[:, topics], axis=0)
    assert np.allclose(found.edges.values, ego.similarity[np.ix_(places, places)])
    assert np.allclose(found.global_edges.values, columns.T @ columns, atol=1e-5)
    assert go.Figure(found.features.figure()).data[0].y == tuple(found.edges.topics)


def test_a_number_is_legible_on_every_colour():
    def luminance(colour):  # WCAG 2
        channels = np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255
        linear = np.where(
            channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4
        )
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    for colour in map(sense_colour, range(len(COLOURS) + 1)):
        darker, lighter = sorted(map(luminance, (colour, ink_on(colour))))
        assert lighter / darker > 4


def test_plotly_gets_no_markup():
    assert plotly_text("<a href=x>%{y}&") == "&lt;a href=x&gt;%&#123;y}&amp;"
