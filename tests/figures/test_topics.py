import json

import numpy as np
import plotly.graph_objects as go

from wsi_core.cli import main
from wsi_core.figures import topics


def test_a_search_ranks_topics_by_the_place_of_the_word(model):
    space = model.space
    found = topics.search_topics(space, "GUITARS")
    places = [space.topic_words(topic, 105).index("guitar") for topic in found]
    assert found and places == sorted(places)
    assert set(found) == {t for t in range(space.topics) if "guitar" in space.topic_words(t, 105)}
    assert set(topics.search_topics(space, "guit")) == set(found)
    assert topics.search_topics(space, "guitar zzz") == []
    assert topics.search_topics(space, " ") == list(range(space.topics))


def test_a_topic_is_found_by_its_number(model):
    for typed in ("7", " 07", "Topic 7", "#7"):
        assert topics.search_topics(model.space, typed) == [7]
    assert topics.search_topics(model.space, str(model.space.topics)) == []


def test_the_map_names_every_topic_and_marks_the_open_one(model):
    points = topics.map_points(model.space, topics.topic_table(model.space))
    dots = go.Figure(topics.map_figure(points, {0: 1.0}, chosen=4)).data[0]
    assert len(set(dots.text)) == len(set(zip(dots.x, dots.y, strict=True))) == model.space.topics
    assert dots.marker.symbol.index("diamond") == 4


def test_the_command_lists_a_words_topics_strongest_first(model, capsys):
    assert main(["topics", "--model", str(model.path), "--word", "Banks", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    values = model.space.dive[model.vocabulary.find("bank")]
    assert [topic["id"] for topic in listed] == np.argsort(-values)[: len(listed)].tolist()
    assert {"money", "river"} <= {word for topic in listed for word in topic["words"]}


def test_the_command_prints_a_line_a_topic_and_explains_an_unknown_word(model, capsys):
    assert main(["topics", "--model", str(model.path)]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 1 + model.space.topics
    assert main(["topics", "--model", str(model.path), "--word", "bankk"]) == 1
    assert "Did you mean bank" in capsys.readouterr().err


def test_a_phrase_is_told_whose_topics_it_gets(model, capsys):
    assert main(["topics", "--word", "the bank", "--model", str(model.path)]) == 0
    assert "These are of bank." in capsys.readouterr().err
