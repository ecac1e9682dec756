"""A made-up corpus with known senses, and a model of it."""

import json
import os
import random
import shutil
from itertools import product

import pytest

import wsi_core

SUBJECTS = {
    "money": "money loan credit debt interest cash deposit account finance mortgage",
    "river": "river water shore stream flood boat fish mud valley bridge",
    "music": "music guitar song band album singer drum melody concert rhythm",
    "stone": "stone granite mineral lava quartz cliff fossil sediment crystal basalt",
    "sport": "team game player coach score match league goal season stadium",
    "plant": "tree leaf root flower seed branch forest fruit garden blossom",
}
HOMONYMS = {"bank": ("money", "river"), "rock": ("music", "stone")}
FUNCTION_WORDS = ["the", "of", "and", "in", "with", "a"]


def subject_words(subject):
    """Ten real words, then made-up ones that start like the subject."""
    endings = ("".join(parts) for parts in product("bklmv", "aou", "kmpx"))
    return SUBJECTS[subject].split() + [subject[:3] + ending for ending in endings]


def planted_documents(count=600, seed=0):
    """Each document is on one subject, and uses the homonyms that have a sense there."""
    rng = random.Random(seed)
    for number in range(count):
        subject = list(SUBJECTS)[number % len(SUBJECTS)]
        words = subject_words(subject)
        weights = [1 / (rank + 3) for rank in range(len(words))]
        own = [word for word, subjects in HOMONYMS.items() if subject in subjects]
        sentences = []
        for _ in range(8):
            chosen = rng.choices(words, weights, k=8)
            if own and rng.random() < 0.4:
                chosen[rng.randrange(8)] = own[0] + "s" * (rng.random() < 0.2)
            sentence = " ".join(f"{rng.choice(FUNCTION_WORDS)} {word}" for word in chosen)
            sentences.append(sentence.capitalize() + ".")
        yield {
            "title": f"On {subject} {number}",
            "subject": subject,
            "year": 1950 + rng.randrange(60),
            "text": " ".join(sentences),
        }


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """No test touches the real user's folders."""
    os.environ["WSI_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty user folder, for a test that stores something."""
    monkeypatch.setenv("WSI_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("texts") / "planted.jsonl"
    path.write_text("".join(json.dumps(document) + "\n" for document in planted_documents()))
    return path


@pytest.fixture(scope="session")
def model(corpus_file, tmp_path_factory, session_home):
    """Shared by all tests: to change a model, use `own_model`. Its words have only subjects."""
    out = tmp_path_factory.mktemp("models") / "planted"
    return wsi_core.build(corpus_file, out=out, language="en", topics=12, method="refined")


@pytest.fixture
def few_example_articles(tmp_path, monkeypatch):
    """For a test that packs a model, which reads every sentence of the example articles."""
    path = tmp_path / "articles.jsonl"
    path.write_text("".join(json.dumps(document) + "\n" for document in planted_documents(12, 1)))
    monkeypatch.setattr("wsi_core.text.articles.example_dump", lambda: path)


@pytest.fixture
def own_model(model, home):
    """A copy of the model in an empty user folder, with no inventory."""
    return wsi_core.load(shutil.copytree(model.path, home / "models" / model.name))
