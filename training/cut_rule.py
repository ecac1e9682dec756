"""Fit the settings that turn an encoder's vectors into a suggested cut, on development words."""

import argparse
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import sqrt
from pathlib import Path

import numpy as np

from training.development import development_sets
from training.labelled import SenseCorpora
from training.wordnet import WordNet
from wsi_core.evaluation.measures import adjusted_rand, harmonic_mean
from wsi_core.evaluation.semeval import fuzzy_bcubed, fuzzy_nmi
from wsi_core.inducing import Uses
from wsi_core.methods.contextual.clustering import Clusters
from wsi_core.methods.contextual.method import joined_views
from wsi_core.methods.contextual.settings import ContextualSettings
from wsi_core.methods.kinship import suggest_k
from wsi_core.reading.documents import Context
from wsi_core.text.language import Language

SET_WEIGHTS = {"dictionary words": 0.4, "further words": 0.35, "homonyms": 0.25, "many senses": 0.6}
_MOST_DOMINANT = 0.85  # the share of the first sense, in a word of many
TRIED = {
    "topics": (0.3, 0.5, 0.8),
    "word_class": (0.0, 0.1, 0.2),
    "tightness": (0.0, 0.1, 0.25, 0.4),
    "doubt": (0.15, 0.3, 0.5),
    "touch": (0.0, 0.15),
    "leaves": (14, 24),
}
_JITTER = (-0.02, -0.01, 0, 0.01, 0.02)  # a rule must hold up if the heights move a little
_LEAST_GAIN = 0.015  # less is noise


def fuzzy_mean(gold: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    """SemEval's score. Unlike ARI, it does not reward leaving a word's small senses unfound."""
    sides = [np.array(side)[:, None] == np.unique(np.array(side)) for side in (gold, found)]
    weights = [side.astype(float) for side in sides]
    return sqrt(max(0, fuzzy_nmi(*weights) * harmonic_mean(*fuzzy_bcubed(*weights))))


@dataclass(frozen=True)
class Word:
    views: dict[str, np.ndarray]
    labels: list[str | None]
    measure: Callable[[list, list], float] = adjusted_rand

    @classmethod
    def read(cls, contexts: list[Context], encoder: str) -> "Word":
        uses = Uses.of(contexts, Language("en"), encoder)
        labels = [
            context.label for context, found in zip(contexts, uses.found, strict=True) if found
        ]
        return cls(uses.method.views(uses.mentions), labels)

    @property
    def has_many_senses(self) -> bool:
        counts = Counter(self.labels)
        return len(counts) > 2 and max(counts.values()) <= _MOST_DOMINANT * counts.total()

    def cuts(self, settings: ContextualSettings) -> tuple[np.ndarray, list[float]]:
        """Its tree's heights, and the score if 1, 2 or more senses are suggested."""
        described = joined_views(self.views, settings)
        tree = Clusters.of(described @ described.T, settings).tree(described, settings)
        ks = range(1, min(settings.most_suggested, tree.max_k) + 1)
        senses = (tree.groups(k)[replace(tree, suggested_k=k).choose(described)[0]] for k in ks)
        return tree.heights, [self.measure(self.labels, own.tolist()) for own in senses]


def best_heights(
    words: dict[str, list[Word]], settings: ContextualSettings
) -> tuple[float, dict[str, float], ContextualSettings]:
    """The weighted score, each set's, and these settings with the heights that give them."""
    cuts = {name: [word.cuts(settings) for word in own] for name, own in words.items()}
    usual = np.median([heights[-1] for own in cuts.values() for heights, _ in own])

    def scored(rule: ContextualSettings) -> tuple[float, dict[str, float], ContextualSettings]:
        scores = {
            name: float(
                np.mean(
                    [
                        by_k[suggest_k(h + j, rule.fewest, rule) - 1]
                        for (h, by_k), j in product(own, _JITTER)
                    ]
                )
            )
            for name, own in cuts.items()
        }
        return sum(SET_WEIGHTS[name] * score for name, score in scores.items()), scores, rule

    bars, contrasts, steps = (
        usual + np.arange(-0.08, 0.09, 0.02),
        (0, 0.2, 0.4),
        np.arange(-0.12, 0.05, 0.02),
    )
    rules = (
        replace(
            settings,
            ambiguous=round(float(bar), 2),
            contrast=part,
            distinct=round(float(bar * (1 - part) + step), 2),
        )
        for bar, part, step in product(bars, contrasts, steps)
    )
    best, given = max(map(scored, rules), key=lambda result: result[0]), scored(settings)
    return best if best[0] > given[0] + _LEAST_GAIN else given


def fit(words: dict[str, list[Word]], start: ContextualSettings) -> ContextualSettings:
    """Try each setting in turn, and keep what clearly gains."""
    best = best_heights(words, start)
    for name, values in TRIED.items():
        for value in (value for value in values if value != getattr(start, name)):
            changes: dict = {name: value}
            tried = best_heights(words, replace(best[2], **changes))
            print(f"{name} {value}: {tried[0]:.3f} against {best[0]:.3f}", flush=True)
            best = tried if tried[0] > best[0] + _LEAST_GAIN else best
    print(", ".join(f"{name} {score:.3f}" for name, score in best[1].items()))
    return best[2]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.cut_rule", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data; see docs/training.md")
    parser.add_argument("--encoder", default="bundled")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    args = parser.parse_args()
    corpora = SenseCorpora(
        args.data / "training" / "semcor-masc.tar.xz", WordNet.read(args.wordnet)
    )
    sets = development_sets(args.data / "eval", corpora)
    words = {name: [Word.read(own, args.encoder) for own in each] for name, each in sets.items()}
    words["many senses"] = [
        replace(word, measure=fuzzy_mean)
        for word in words["dictionary words"] + words["further words"]
        if word.has_many_senses
    ]
    start = Uses.of(sets["homonyms"][0], Language("en"), args.encoder).method.settings
    print(fit(words, start))


if __name__ == "__main__":
    main()
