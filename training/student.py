"""Distilling: a small model learns the teacher's answer for every word of plain text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.nn import functional

from training.bank import filled, mapped
from training.labelled import Sentence, Token
from training.rows import ROW, Rows, pack
from training.steps import epochs, mixed_precision, train
from training.transformer import Transformer
from training.tuned import WIDTH, Tuned
from training.wordnet import WordNet
from wsi_core.encoder import transformer as runtime
from wsi_core.encoder.checkpoint import download, read_checkpoint
from wsi_core.encoder.pieces import Splitter
from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.numeric import slices

BASE = "sentence-transformers/all-MiniLM-L12-v2"
LAYERS = 8  # the lowest; with more, 400 lines take over half a second
_BATCH, _PARTS = 40, 2  # rows, and in how many parts
_RATE = 7e-4
_COMMON, _USUAL = 1e-3, 1e-4  # shares of the text: such words are thinned, and weigh less
_UNAMBIGUOUS = 0.4
_CLASS_WEIGHT = 0.1
_GOLD_WEIGHT = 3.0
_TREEBANK_REPEATS = 2


@dataclass(frozen=True)
class Course:
    """The rows that a student reads, and what each marked word counts for."""

    rows: Rows
    weights: torch.Tensor
    word_classes: torch.Tensor  # as the treebank has them, or -1

    @classmethod
    def of(cls, lines: Sequence[Sentence], wordnet: WordNet) -> "Course":
        counts = Counter(token.text.lower() for line in lines for token in line)
        total, random = counts.total(), Random(0)
        senses = wordnet.by_lemma.items()
        ambiguous = {form for lemma, own in senses if len(own) > 2 for form in wordnet.forms(lemma)}

        def is_marked(token: Token) -> bool:
            if token.lemma or token.word_class >= 0:
                return True
            share = counts[token.text.lower()] / total
            is_word = token.text[0].isalpha() and not token.is_tested
            return is_word and random.random() * share < _COMMON

        def weight(token: Token) -> float:
            share = counts[word := token.text.lower()] / total
            is_wanted = word[0].isalpha() * (1 if word in ambiguous else _UNAMBIGUOUS)
            return (
                is_wanted
                * min(1, _USUAL / min(share, 4 * _COMMON)) ** 0.4
                * (1 + bool(token.lemma))
            )

        rows, tokens = pack(lines, Splitter(download(BASE)), is_marked)
        classes = torch.tensor([token.word_class for token in tokens])
        return cls(rows, torch.tensor(list(map(weight, tokens))), classes)


def answers_of(teacher: runtime.Transformer, rows: Rows, folder: Path) -> torch.Tensor:
    """(words, WIDTH + word classes), from the teacher as it ships, which is also the quickest."""
    answers = mapped(folder / "answers.bin", (rows.word_count, WIDTH + len(WORD_CLASSES)))

    def answer(part: slice) -> None:
        cells = rows.cells[part]
        for few in slices(len(cells), 8):  # which stay in the processor's cache
            ids, casings, positions, lines, marks = cells[few].swapaxes(0, 1)
            words = [np.unique(own[own >= 0]) for own in marks]
            padded = np.array(
                [np.pad(own, (0, ROW - len(own)), constant_values=-2) for own in words]
            )
            padded = padded[:, : max(map(len, words))]
            sees, probes = lines[:, :, None] == lines[:, None], padded[:, :, None] == marks[:, None]
            states = np.stack(teacher.pooled(ids, casings, positions, sees, probes))[:, padded >= 0]
            found = torch.from_numpy(np.hstack(teacher.head(states)))
            answers[torch.from_numpy(padded[padded >= 0])] = found.bfloat16()

    with threadpool_limits(1, "blas"):
        filled(folder / "answers.json", rows, answer)
    return answers


def distil(course: Course, answers: torch.Tensor, passes: float, folder: Path) -> Tuned:
    torch.manual_seed(0)
    transformer = Transformer(read_checkpoint(download(BASE), BASE), LAYERS, frozen=0)
    student, rows = Tuned(transformer.requires_grad_(), [LAYERS]), course.rows
    with mixed_precision():
        student.standardise(rows.batch(slice(64)))
    has_gold = (course.word_classes.cpu().numpy()[rows.marks] >= 0) & (rows.marks >= 0)
    treebank = np.flatnonzero(has_gold.any(axis=1)).repeat(_TREEBANK_REPEATS - 1)
    order = epochs(np.r_[: len(rows), treebank], passes, _BATCH)

    def loss_at(step: int, part: int) -> torch.Tensor:
        batch = rows.batch(order[step, part::_PARTS])
        vectors, scores = student(student.features(batch))
        wanted = answers[batch.words.cpu()].to(vectors)
        gold, weights = course.word_classes[batch.words], course.weights[batch.words]
        one_hot = _GOLD_WEIGHT * functional.one_hot(gold.clamp(0), len(WORD_CLASSES))
        classes = torch.where(gold[:, None] >= 0, one_hot, wanted[:, WIDTH:])
        distances = 1 - (vectors * wanted[:, :WIDTH]).sum(1)
        class_loss = -(classes * scores.log_softmax(1)).sum(1).mean()
        return (distances * weights).sum() / weights.sum() + _CLASS_WEIGHT * class_loss

    pieces = transformer.pieces.weight
    others = [part for part in student.parameters() if part is not pieces]
    optimizers = [
        torch.optim.AdamW(others, _RATE, (0.9, 0.98), weight_decay=0.01, fused=True),
        torch.optim.SparseAdam([pieces], 2 * _RATE, (0.9, 0.98)),
    ]
    train(folder / "student.pt", student, optimizers, len(order), loss_at, _PARTS)
    return student.requires_grad_(False)
