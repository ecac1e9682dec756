"""The third stage of indexing: the blocks' written forms become one vocabulary."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsi_core.progress import Progress, tracked
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.text.blocks import read_spellings
from wsi_core.text.language import MARKS, NUMBER, RARE, Language, fold
from wsi_core.text.tokens import SUPPLIED
from wsi_core.text.vocabulary import RARE_ID, Vocabulary
from wsi_core.workers import Workers

MOST_WORDS = 400_000
_USUAL_SHARE = 0.8
_FORMS_A_TASK = 50_000
_FORMS_WORTH_PROCESSES = 300_000


def least_count(tokens: int) -> int:
    """How often a word must occur to get a place. A small corpus cannot spare many."""
    return 10 if tokens >= 10_000_000 else 5 if tokens >= 1_000_000 else 3


def _terms(forms: pa.Array, language: Language) -> pa.Array:
    terms = [language.term(*form.split(SUPPLIED, 1)) for form in forms.to_pylist()]
    return pa.array(terms, pa.large_string())


def _distinct(parts: list[pa.Array]) -> tuple[pa.Array, list[np.ndarray]]:
    """The distinct strings, and each part as indexes into them. This empties `parts`."""
    pool = pa.system_memory_pool()  # Arrow's own would keep a gigabyte of dead hash tables
    encoded = pc.dictionary_encode(pa.chunked_array(parts), memory_pool=pool)
    parts.clear()
    pa.default_memory_pool().release_unused()
    return encoded.chunk(0).dictionary, [chunk.indices.to_numpy() for chunk in encoded.chunks]


def _lemmatize(
    forms: pa.Array, language: Language, workers: Workers, progress: Progress
) -> tuple[pa.Array, np.ndarray]:
    """The distinct terms of these forms, and each form's index among them."""
    starts = range(0, len(forms), _FORMS_A_TASK)
    # Copies, because a slice would take the whole array to the worker.
    tasks = [pa.concat_arrays([forms[start : start + _FORMS_A_TASK]]) for start in starts]
    many = len(forms) > _FORMS_WORTH_PROCESSES
    results = workers.shards(partial(_terms, language=language), tasks, processes=many)
    names, indexes = _distinct(list(tracked(results, len(tasks), "Finding lemmas", progress)))
    return names, np.concatenate(indexes)


def choose_vocabulary(
    blocks: Sequence[Path],
    language: Language,
    base: Vocabulary | None,
    grow: bool,
    workers: Workers,
    progress: Progress,
) -> tuple[Vocabulary, int]:
    """Return the vocabulary and the number of words read; give each block its forms' terms.

    With a `base`, its terms keep their ids, and the corpus's other words follow if `grow`.
    Strings stay in Arrow's buffers, where millions of one-off words cost little.
    """
    spellings, block_forms = _distinct([read_spellings(block) for block in blocks])
    form_counts = np.zeros(len(spellings), np.int64)
    for block, forms in zip(blocks, block_forms, strict=True):
        form_counts[forms] += load_array(block / "tokens", "form_counts")

    # So that "The" is not looked up again.
    lowered, (form_lowered,) = _distinct(
        [spellings if language.has_dotless_i else pc.ascii_lower(spellings)]
    )
    names, lowered_names = _lemmatize(lowered, language, workers, progress)
    form_names = lowered_names[form_lowered]
    name_counts = np.bincount(form_names, form_counts).astype(np.int64)

    not_words = pa.array([mark for mark in MARKS if mark not in (RARE, NUMBER)], names.type)
    tokens = int(name_counts[~pc.is_in(names, not_words).to_numpy(zero_copy_only=False)].sum())
    terms = list(base.terms if base else [*MARKS, *language.function_words()])
    first_word = base.first_word if base else len(terms)
    if grow:
        known = set(terms)
        frequent = np.flatnonzero(name_counts >= least_count(tokens))
        ranked = sorted(zip(-name_counts[frequent], names.take(frequent).to_pylist(), strict=True))
        terms += [name for _, name in ranked if name not in known][:MOST_WORDS]

    name_ids = pc.index_in(names, pa.array(terms, names.type)).fill_null(RARE_ID).to_numpy()
    form_terms = name_ids[form_names]
    initials = pc.utf8_slice_codeunits(spellings, 0, 1)
    capitals = pc.utf8_is_upper(initials).to_numpy(zero_copy_only=False)
    for block, forms in zip(blocks, block_forms, strict=True):
        save_arrays(block, form_terms=form_terms[forms], form_capitals=capitals[forms])

    counts = np.bincount(form_terms, form_counts, len(terms)).astype(np.int64)
    supplied = _supplied_lemmas(spellings, form_terms, form_counts, terms)
    lowered_terms = name_ids[lowered_names]
    shares = np.bincount(form_lowered, form_counts) / np.maximum(counts[lowered_terms], 1)
    dominant = (shares > _USUAL_SHARE) & (lowered_terms >= first_word)
    usual = {
        terms[term]: form
        for term, written in zip(
            lowered_terms[dominant], lowered.filter(dominant).to_pylist(), strict=True
        )
        if (form := written.partition(SUPPLIED)[0].lower()) != terms[term]
    }
    return Vocabulary(language, terms, counts, first_word, supplied, usual), tokens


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
