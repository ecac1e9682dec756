"""The third stage of indexing: each written form of the blocks gets its readings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsi_core.progress import Progress, tracked
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.text.blocks import read_spellings
from wsi_core.text.language import Language
from wsi_core.text.readings import other_readings, traits_of
from wsi_core.text.repeats import sentence_digests
from wsi_core.text.sentences import sentence_starts
from wsi_core.text.spelling import EDGE_ID, MARKS, PARAGRAPH_ID
from wsi_core.text.tokens import SUPPLIED
from wsi_core.workers import Workers

_FORMS_A_TASK = 50_000
_FORMS_WORTH_PROCESSES = 300_000


@dataclass(frozen=True, eq=False)
class Forms:
    """A corpus's distinct spellings. Form f has the readings 2f and 2f + 1, the usual one first.

    Strings stay in Arrow's buffers, where millions of one-off words cost little.
    """

    language: Language
    spellings: pa.Array
    in_blocks: dict[Path, np.ndarray]  # the form of each of a block's own spellings
    names: pa.Array  # the distinct terms
    reading_names: np.ndarray  # (forms, 2) indexes into those
    traits: np.ndarray

    @classmethod
    def read(
        cls, blocks: Sequence[Path], language: Language, workers: Workers, progress: Progress
    ) -> "Forms":
        spellings, in_blocks = _distinct([read_spellings(block) for block in blocks])
        starts = range(0, len(spellings), _FORMS_A_TASK)
        # Copies, because a slice would take the whole array to the worker.
        tasks = [pa.concat_arrays([spellings[start : start + _FORMS_A_TASK]]) for start in starts]
        many = len(spellings) > _FORMS_WORTH_PROCESSES
        results = workers.shards(partial(_readings, language=language), tasks, processes=many)
        terms, traits = map(
            list, zip(*tracked(results, len(tasks), "Finding lemmas", progress), strict=True)
        )
        names, indexes = _distinct(terms)
        places = dict(zip(blocks, in_blocks, strict=True))
        pairs = np.concatenate(indexes).reshape(-1, 2)
        return cls(language, spellings, places, names, pairs, np.concatenate(traits))

    @cached_property
    def capitals(self) -> np.ndarray:
        initials = pc.utf8_slice_codeunits(self.spellings, 0, 1)
        return pc.utf8_is_upper(initials).to_numpy(zero_copy_only=False)

    @cached_property
    def _marks(self) -> np.ndarray:
        """Each form's id among the marks, or the first id of a word."""
        marks = pc.index_in(self.names, pa.array(MARKS, self.names.type)).fill_null(len(MARKS))
        return marks.to_numpy().astype(np.uint8)[self.reading_names[:, 0]]

    @cached_property
    def _codes(self) -> np.ndarray:
        codes = np.random.default_rng(0).integers(2**64, size=len(self.spellings), dtype=np.uint64)
        return codes * ~np.isin(self._marks, (EDGE_ID, PARAGRAPH_ID))

    def settle(self, block: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Note which of a block's tokens have their other reading.

        Return how often it has each of its readings, and its sentences' starts and digests.
        """
        tokens, own = block / "tokens", self.in_blocks[block]
        forms, starts, lengths = (load_array(tokens, n) for n in ("forms", "starts", "lengths"))
        others = other_readings(self.traits[own], forms, self.language.code)
        save_arrays(block, others=others.astype(np.uint32))
        seconds = np.bincount(forms[others], minlength=len(own))
        counts = np.stack([load_array(tokens, "form_counts") - seconds, seconds], axis=1)
        marks, capitals = self._marks[own].take(forms), self.capitals[own].take(forms)
        sentences = sentence_starts(marks, capitals, starts, lengths)
        digests = sentence_digests(self._codes[own].take(forms), sentences)
        return counts.astype(np.uint32), sentences.astype(np.uint32), digests


def block_readings(block: Path) -> np.ndarray:
    """Each token's reading, among those of the block's own spellings."""
    readings = 2 * load_array(block / "tokens", "forms")
    readings[load_array(block, "others")] += 1
    return readings


def _readings(forms: pa.Array, language: Language) -> tuple[pa.Array, np.ndarray]:
    readings = [language.reading(*form.split(SUPPLIED, 1)) for form in forms.to_pylist()]
    terms = [term for reading in readings for term in reading[:2]]
    return pa.array(terms, pa.large_string()), traits_of(readings)


def _distinct(parts: list[pa.Array]) -> tuple[pa.Array, list[np.ndarray]]:
    """The distinct strings, and each part as indexes into them. This empties `parts`."""
    pool = pa.system_memory_pool()  # Arrow's own would keep a gigabyte of dead hash tables
    encoded = pc.dictionary_encode(pa.chunked_array(parts), memory_pool=pool)
    parts.clear()
    pa.default_memory_pool().release_unused()
    return encoded.chunk(0).dictionary, [chunk.indices.to_numpy() for chunk in encoded.chunks]
