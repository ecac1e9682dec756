"""A fixed vector for each WordNet sense, from a sentence encoder's reading of its definition."""

from collections.abc import Iterable

import torch
from torch.nn import functional

from training.labelled import Sentence, Token
from training.rows import pack
from training.steps import mixed_precision
from training.transformer import Transformer
from training.wordnet import Synset, WordNet
from wsi_core.encoder.checkpoint import download, read_checkpoint
from wsi_core.encoder.pieces import Splitter

_READER = "sentence-transformers/all-MiniLM-L6-v2"
_PIECES = 40


def gloss_vectors(wordnet: WordNet, lines: Iterable[Sentence]) -> torch.Tensor:
    """(synsets, width), with entries of about size 1. Only these lines' lemmas are filled."""
    labelled = [token for line in lines for token in line if token.lemma]
    rivals = (wordnet.by_lemma.get(lemma, ()) for lemma in {token.lemma for token in labelled})
    wanted = {s.number for own in (*rivals, *(token.synsets for token in labelled)) for s in own}
    folder = download(_READER)
    splitter, checkpoint = Splitter(folder), read_checkpoint(folder, _READER)
    reader = Transformer(checkpoint, checkpoint.layers, frozen=0)

    def gloss(synset: Synset) -> Token:
        words = f"{', '.join(synset.synonyms[:5])}: {synset.definition}".split()
        while len(splitter.cased(" ".join(words))) > _PIECES:
            words.pop()
        return Token(" ".join(words))

    numbers = torch.tensor(sorted(wanted))
    rows, _ = pack([[gloss(wordnet.synsets[n])] for n in sorted(wanted)], splitter, lambda _: True)
    vectors = torch.zeros(len(wordnet.synsets), reader.casings.shape[1])
    for batch in map(rows.batch, rows.slices(32)):
        with torch.no_grad(), mixed_precision():
            states = reader.upper(batch, reader.lower(batch))[-1]
        vectors[numbers[batch.words]] = functional.normalize(batch.pooled(states), dim=1)
    return vectors * vectors.shape[1] ** 0.5
