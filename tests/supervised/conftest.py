import pytest

from wsi_core.supervised.lines import LabelledLines
from wsi_core.supervised.pseudowords import merge_words


@pytest.fixture(scope="session")
def merged(model):
    return merge_words(model, "guitar", "granite", 20).contexts


@pytest.fixture(scope="session")
def lines(model, merged):
    return LabelledLines.of(model, merged).words["guitar_granite"]
