import subprocess
import sys

import numpy as np
import pytest

from wsi_core import Context, WsiError, load_encoder
from wsi_core.encoder.names import BUNDLED, SHIPPED

TUNED = [BUNDLED, pytest.param("default", marks=pytest.mark.download)]


def marked(*lines):
    return [Context.around(*line.split("*")) for line in lines]


def test_it_is_small_and_needs_neither_torch_nor_the_hub():
    assert sum(path.stat().st_size for path in (SHIPPED / BUNDLED).iterdir()) < 35e6
    code = (
        "import sys; sys.modules.update(torch=None, huggingface_hub=None); import wsi_core;"
        "print(wsi_core.induce('bank', ['The bank lent it.', 'No word here.']).labels)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['bank#1', None]\n"


@pytest.mark.parametrize("name", TUNED)
def test_a_meaning_outweighs_a_subject(name):
    lines = marked(
        "The club's attendance *declined* sharply after the football season.",
        "Seabird numbers have *declined* since the oil spill.",
        "The striker *declined* an offer from the football club.",
        "She politely *declined* his invitation to dinner.",
    )
    vectors = load_encoder(name).meanings(lines).vectors
    assert (vectors @ vectors.T - 2 * np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize("name", TUNED)
def test_word_classes(name):
    lines = marked(
        "They drew water from the *well* each morning.",
        "Tears began to *well* up in her eyes.",
        "He is a *healthy* man again, the doctor says.",
        "She sings very *well*, I think.",
        "I spoke to Mr *Wells* about it.",
        "It fell *into* the pond.",
    )
    classes = ["noun", "verb", "adjective", "adverb", "proper noun", "other"]
    assert load_encoder(name).meanings(lines).word_classes == classes


@pytest.mark.parametrize("name", TUNED)
def test_a_line_is_nearest_to_its_own_definition(name):
    encoder = load_encoder(name)
    definitions = ["a business that keeps and lends money", "the sloping land beside a river"]
    lines = marked("The *bank* refused him a mortgage.", "Willows grew along the muddy *bank*.")
    likeness = encoder.meanings(lines).vectors @ encoder.definitions("bank", definitions).T
    assert likeness.argmax(axis=1).tolist() == [0, 1]


def test_what_cannot_be_read_is_explained(tiny):
    with pytest.raises(WsiError, match="has no span"):
        load_encoder().meanings([Context("bank", "The bank.")])
    with pytest.raises(WsiError, match="not tuned"):
        load_encoder(str(tiny)).definitions("bank", ["a slope"])
    assert load_encoder().meanings([]).vectors.shape == (0, 256)
