"""The fourth stage of indexing: the readings that recur become the vocabulary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsi_core.numeric import offsets_of
from wsi_core.progress import Progress, tracked
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.text.lemmas import Forms, block_readings
from wsi_core.text.readings import POSSIBLE_ACRONYM
from wsi_core.text.repeats import Repeats, joined_bounds
from wsi_core.text.spelling import MARKS, NUMBER, RARE, RARE_ID, fold
from wsi_core.text.tokens import SUPPLIED
from wsi_core.text.vocabulary import Vocabulary
from wsi_core.workers import Workers

MOST_WORDS = 400_000
_USUAL_SHARE = 0.8
_LEAST_FORM_SHARE = 0.05


@dataclass(frozen=True)
class Census:
    vocabulary: Vocabulary  # it counts a repeated sentence once
    sentence_bounds: np.ndarray
    repeats: Repeats
    tokens: int  # all words read
    repeated: float  # the share of those that are in later copies


def least_count(tokens: int) -> int:
    """How often a word must occur to get a place. A small corpus cannot spare many."""
    return 10 if tokens >= 10_000_000 else 5 if tokens >= 1_000_000 else 3


def take_census(
    forms: Forms,
    base: Vocabulary | None,
    grow: bool,
    keep_repeats: bool,
    workers: Workers,
    progress: Progress,
) -> Census:
    """Choose the vocabulary, and give each block its readings' terms and its copied tokens.

    With a `base`, its terms keep their ids, and the corpus's other words follow if `grow`.
    """
    counts, copied, bounds, repeats = _count_readings(forms, keep_repeats, workers, progress)
    names, reading_names = forms.names, forms.reading_names
    name_counts = np.bincount(reading_names.ravel(), counts.ravel()).astype(np.int64)
    signs = pa.array([mark for mark in MARKS if mark not in (RARE, NUMBER)], names.type)
    is_word = ~pc.is_in(names, signs).to_numpy(zero_copy_only=False)
    tokens = int(name_counts[is_word].sum())

    terms = list(base.terms if base else [*MARKS, *forms.language.function_words()])
    first_word = base.first_word if base else len(terms)
    if grow:
        known = set(terms)
        frequent = np.flatnonzero(name_counts >= least_count(tokens))
        ranked = sorted(zip(-name_counts[frequent], names.take(frequent).to_pylist(), strict=True))
        terms += [name for _, name in ranked if name not in known][:MOST_WORDS]

    name_ids = pc.index_in(names, pa.array(terms, names.type)).fill_null(RARE_ID).to_numpy()
    ids = name_ids[reading_names]
    is_stressed = (forms.traits["question"] == POSSIBLE_ACRONYM) & (ids[:, 1] == RARE_ID)
    ids[is_stressed, 1] = ids[is_stressed, 0]
    for block, own in forms.in_blocks.items():
        save_arrays(block, reading_terms=ids[own].ravel(), form_capitals=forms.capitals[own])

    distinct = np.bincount(ids.ravel(), (counts - copied).ravel(), len(terms)).astype(np.int64)
    supplied = _supplied_lemmas(forms.spellings, ids[:, 0], counts[:, 0], terms)
    usual = _usual_forms(forms.spellings, ids, counts, terms, first_word)
    vocabulary = Vocabulary(forms.language, terms, distinct, first_word, supplied, usual)
    repeated = float(copied[is_word[reading_names]].sum()) / max(tokens, 1)
    return Census(vocabulary, bounds, repeats, tokens, repeated)


def _count_readings(
    forms: Forms, keep_repeats: bool, workers: Workers, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray, Repeats]:
    """How often each reading occurs, in all and in later copies; then the sentences."""
    blocks = list(forms.in_blocks)
    counts, copied = np.zeros((2, *forms.reading_names.shape), np.int64)
    starts, digests = [], []
    settled = tracked(
        workers.threads(forms.settle, blocks), len(blocks), "Counting words", progress
    )
    for number, (own_counts, own_starts, own_digests) in enumerate(settled):
        counts[forms.in_blocks[blocks[number]]] += own_counts
        starts.append(own_starts)
        digests.append(own_digests)
    offsets = offsets_of(len(load_array(block / "tokens", "forms")) for block in blocks)
    bounds = joined_bounds(starts, offsets)
    repeats = Repeats.none() if keep_repeats else Repeats.among(bounds, np.concatenate(digests))
    tasks = zip(blocks, offsets[:-1].tolist(), offsets[1:].tolist(), strict=True)
    found = workers.threads(partial(_copied_readings, repeats), tasks)
    for block, readings in zip(blocks, found, strict=True):
        np.add.at(copied, (forms.in_blocks[block][readings // 2], readings % 2), 1)
    return counts, copied, bounds, repeats


def _copied_readings(repeats: Repeats, task: tuple[Path, int, int]) -> np.ndarray:
    block, start, end = task
    tokens = repeats.copied_tokens(start, end)
    save_arrays(block, copied=tokens.astype(np.uint32))
    return block_readings(block)[tokens]


def _supplied_lemmas(
    spellings: pa.Array, form_terms: np.ndarray, form_counts: np.ndarray, terms: Sequence[str]
) -> dict[str, str]:
    """Each form's commonest supplied lemma, so that new text is read as the corpus was."""
    has_lemma = pc.match_substring(spellings, SUPPLIED).to_numpy(zero_copy_only=False)
    chosen = np.flatnonzero(has_lemma & (form_terms >= len(MARKS)))
    chosen = chosen[np.argsort(form_counts[chosen], kind="stable")]
    return {
        fold(form.partition(SUPPLIED)[0]): terms[term]
        for form, term in zip(spellings.take(chosen).to_pylist(), form_terms[chosen], strict=True)
    }


def _usual_forms(
    spellings: pa.Array, ids: np.ndarray, counts: np.ndarray, terms: Sequence[str], first_word: int
) -> dict[str, str]:
    """For each lemma that mostly takes one other form, that form."""
    totals = np.bincount(ids.ravel(), counts.ravel(), len(terms))
    notable = (ids >= first_word) & (counts > _LEAST_FORM_SHARE * totals[ids])
    written = spellings.take(np.nonzero(notable)[0]).to_pylist()
    tallies = Counter[tuple[int, str]]()
    for term, spelling, count in zip(
        ids[notable].tolist(), written, counts[notable].tolist(), strict=True
    ):
        if (form := spelling.partition(SUPPLIED)[0].lower()) != terms[term].lower():
            tallies[term, form] += count
    return {
        terms[t]: form for (t, form), count in tallies.items() if count > _USUAL_SHARE * totals[t]
    }
