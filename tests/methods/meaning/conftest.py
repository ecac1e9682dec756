"""Made-up English in which "bank" is two nouns, a verb and a name."""

import json
import random
import re
import shutil

import pytest

import wsi_core

SENTENCES = {
    "money": [
        "The central bank {raised|cut|fixed|held} the {interest|lending} rate {when}.",
        "{who} {borrowed|withdrew|transferred} the {money|cash|savings} from a bank {when}.",
        "The bank {approved|refused|offered} a {loan|mortgage} to the {firm|farmer} {when}.",
    ],
    "river": [
        "{who} {fished|camped|walked|rested} on the bank of the river {when}.",
        "The {boat|canoe|swan} {reached|left|struck} the {muddy|grassy} bank of the stream {when}.",
    ],
    "verb": ["The {pilot|captain} {banked|was banking} the {plane|glider|jet} steeply {when}."],
    "name": ["{who} {met|visited|phoned|thanked} {Sir|Professor} Joseph Banks in London {when}."],
    "other": ["{who} {paid|signed} with a credit card at the {shop|hotel|station} {when}."],
}
WHO = ["They", "We", "The women", "My uncle", "The children", "Her neighbour"]
WHEN = ["on Monday", "last year", "in the spring", "at dawn", "that evening", "after the storm"]


def documents():
    """One sentence each, of the kind that its field `kind` names."""
    rng = random.Random(0)
    for kind, count in {"money": 130, "river": 80, "verb": 40, "name": 40, "other": 50}.items():
        for number in range(count):
            text = rng.choice(SENTENCES[kind])
            text = text.replace("{who}", rng.choice(WHO)).replace("{when}", rng.choice(WHEN))
            text = re.sub("{(.*?)}", lambda choices: rng.choice(choices[1].split("|")), text)
            yield {"title": f"{kind} {number}", "kind": kind, "text": text}


@pytest.fixture(scope="session")
def banks_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("banks") / "banks.jsonl"
    path.write_text("".join(json.dumps(document) + "\n" for document in documents()))
    return path


@pytest.fixture(scope="session")
def banks(banks_file, session_home):
    return wsi_core.build(banks_file, banks_file.with_name("banks"), base="english")


@pytest.fixture
def own_banks(banks, session_home, tmp_path):
    """Another model, with its own inventory and trees. It shares the prepared encoder."""
    folder = shutil.copytree(banks.path, tmp_path / "banks")
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | {"identity": tmp_path.name}))
    return wsi_core.load(folder)
