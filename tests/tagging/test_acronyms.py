import pytest

import wsi_core
from wsi_core import Context

LINES = {
    "the virus that causes aids is spread through blood and sexual contact": "AIDS",
    "a map aids the walker who wants help in finding the way": "aid",
    "the phone has an arm processor with four cores and a large cache": "ARM",
    "she broke her left arm just below the elbow": "arm",
}


@pytest.fixture(scope="module")
def english(session_home):
    return wsi_core.load()


@pytest.mark.parametrize(("line", "word"), LINES.items())
def test_without_capitals_the_context_tells_an_acronym_from_a_word(english, line, word):
    (running,) = english.tag(line, list(LINES.values()))
    (row,) = english.tag([Context("arm" if "arm" in line else "aid", line)])
    assert running.word == word
    assert row == running


def test_a_text_with_capitals_is_taken_as_written(english):
    line = "The phone has an arm processor with four cores and a large cache."
    tags = english.tag([line, line.lower(), line.replace("arm", "ARM"), ""], ["arm", "ARM"])
    assert [[tag.word for tag in own] for own in tags] == [["arm"], ["ARM"], ["ARM"], []]


def test_a_mention_keeps_its_word_if_only_that_is_asked_for(english):
    line = "an arm processor with four cores"
    tags = [*english.tag([Context("arm", line)], ["arm"]), *english.tag(line, ["arm"])]
    assert [tag.sense_id.partition("#")[0] for tag in tags] == ["arm", "arm"]
