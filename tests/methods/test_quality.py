"""Floors for trees grown on real text, the articles that gensim installs.

Two words are merged into one, so that every line's sense is known. Each ingredient of the method
refined holds up at least one floor.
"""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import wsi_core
from wsi_core.methods.refined.method import Refined
from wsi_core.methods.refined.settings import RefinedSettings
from wsi_core.progress import silent
from wsi_core.senses.headword import Headword
from wsi_core.text.indexed import Mentions

SUBJECTS = "film/acid language/army species/court music/oil church/atom river/novel election/cell"
GRAMMAR = "become/include large/usually use/time first/make high/generally provide/early"
AMBIGUOUS = "cell field plant star court party body order head spring solution capital board mass"
FLOORS = {
    "subjects part": 0.85,
    "grammar parts": 0.1,
    "grammar's leaves are pure": 0.75,
    "a frequent word has many leaves": 15,
    "a word without topics parts": 0.975,
    "an ambiguous word is called so": 0.9,
}


@pytest.fixture(scope="module")
def english(session_home):
    return wsi_core.load()


def scores(model, settings):
    ids, corpus = model.vocabulary.ids, model.corpus

    def merged(pair):
        first, second = (corpus.mentions(ids[word]).positions for word in pair)
        positions, terms = np.union1d(first, second), corpus.text.terms.copy()
        terms[second] = ids[pair[0]]
        mentions = Mentions(replace(corpus.text, terms=terms), positions)
        headword = Headword.of_term(model.vocabulary, ids[pair[0]])
        induction = Refined(model.space, settings).induce(headword, mentions, silent)
        return induction.tree, induction.leaves, np.isin(positions, second)

    def parting(tree, leaves, truth):
        return adjusted_rand_score(truth, tree.groups(min(2, tree.max_k))[leaves])

    def purity(_, leaves, truth):
        return sum(np.bincount(truth[leaves == leaf]).max() for leaf in set(leaves)) / len(truth)

    subjects, grammar = ([pair.split("/") for pair in own.split()] for own in (SUBJECTS, GRAMMAR))
    counts = np.diff(corpus.posting_offsets)
    rare = model.vocabulary.names(np.flatnonzero((counts >= 20) & (counts < 40))[::-1][:16])
    rare_trees = [merged(pair) for pair in zip(rare[::2], rare[1::2], strict=True)]
    by_grammar = list(map(merged, grammar))
    values = [
        [parting(*merged(pair)) for pair in subjects],
        [parting(*grown) for grown in by_grammar],
        [purity(*grown) for grown in by_grammar],
        [tree.max_k for tree, *_ in by_grammar],
        [parting(*grown) for grown in rare_trees],
        [merged((word, word))[0].suggested_k > 1 for word in AMBIGUOUS.split()],
    ]
    return dict(zip(FLOORS, map(np.mean, values), strict=True))


def broken(model, settings):
    return [name for name, score in scores(model, settings).items() if score < FLOORS[name]]


def test_the_method_is_above_every_floor(english):
    assert broken(english, RefinedSettings()) == []


@pytest.mark.parametrize(
    "without",
    [
        {"slot_length": 100},  # which drowns the context's words
        {"slot_length": 0},
        {"form_length": 0},
        {"dive_topics": 0},
        {"context_topics": 1},
        {"rounds": 1},
        {"doubt": -0.05},
    ],
    ids=str,
)
def test_a_floor_gives_way_without_any_ingredient(english, without):
    assert broken(english, RefinedSettings(**without))
