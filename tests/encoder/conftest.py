"""A tiny BERT with random weights, and a plain implementation to check ours against."""

import json

import numpy as np
import pytest
from scipy.special import ndtr, softmax

from tests.conftest import FUNCTION_WORDS, HOMONYMS, SUBJECTS, subject_words

WIDTH, HEADS, LAYERS = 64, 4, 3
PIECES = [
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "[", "]", "##s"),
    *FUNCTION_WORDS,
    *HOMONYMS,
    *dict.fromkeys(word for subject in SUBJECTS for word in subject_words(subject)),
]


def random_weights():
    random, weights = np.random.default_rng(0), {}

    def dense(name, inputs=WIDTH, outputs=WIDTH):
        weights[f"{name}.weight"] = random.normal(0, 0.7 / inputs**0.5, (outputs, inputs))
        weights[f"{name}.bias"] = random.normal(0, 0.1, outputs)

    def norm(name):
        weights[f"{name}.LayerNorm.gamma"] = random.normal(1, 0.1, WIDTH)
        weights[f"{name}.LayerNorm.beta"] = random.normal(0, 0.1, WIDTH)

    words = random.normal(0, 0.1, (len(PIECES), WIDTH))
    for subject in SUBJECTS:  # all that this model knows
        words[np.isin(PIECES, subject_words(subject))] += random.normal(0, 2, WIDTH)
    weights["bert.embeddings.word_embeddings.weight"] = words
    weights["bert.embeddings.position_embeddings.weight"] = random.normal(0, 0.2, (64, WIDTH))
    weights["bert.embeddings.token_type_embeddings.weight"] = random.normal(0, 1, (2, WIDTH))
    norm("bert.embeddings")
    for layer in (f"bert.encoder.layer.{number}" for number in range(LAYERS)):
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            dense(f"{layer}.attention.{part}")
        dense(f"{layer}.intermediate.dense", outputs=2 * WIDTH)
        dense(f"{layer}.output.dense", inputs=2 * WIDTH)
        norm(f"{layer}.attention.output")
        norm(f"{layer}.output")
    dense("cls.predictions.transform.dense")
    norm("cls.predictions.transform")
    return {name: values.astype(np.float32) for name, values in weights.items()}


class PlainBert:
    """Devlin et al. 2019, in floating point."""

    pieces, weights = PIECES, random_weights()

    def dense(self, name, x):
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def norm(self, name, x):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * self.weights[f"{name}.LayerNorm.gamma"] + self.weights[f"{name}.LayerNorm.beta"]

    def table(self, name):
        return self.weights[f"bert.embeddings.{name}_embeddings.weight"]

    def states(self, pieces, positions, sees=True, added=(0, 0)):
        """`added` is a number of layers, and what is added to the states after so many."""
        x = self.table("word")[[PIECES.index(piece) for piece in pieces]]
        x = x + self.table("position")[positions] + self.table("token_type")[0]
        x = self.norm("bert.embeddings", x)
        for number in range(LAYERS):
            layer, x = f"bert.encoder.layer.{number}", x + (number == added[0]) * added[1]
            q, k, v = (
                self.dense(f"{layer}.attention.self.{part}", x).reshape(len(x), HEADS, -1)
                for part in ("query", "key", "value")
            )
            scores = np.einsum("ihd,jhd->hij", q, k) / (WIDTH / HEADS) ** 0.5
            mixed = np.einsum("hij,jhd->ihd", softmax(np.where(sees, scores, -np.inf), -1), v)
            x = x + self.dense(f"{layer}.attention.output.dense", mixed.reshape(x.shape))
            x = self.norm(f"{layer}.attention.output", x)
            wide = self.dense(f"{layer}.intermediate.dense", x)
            x = x + self.dense(f"{layer}.output.dense", wide * ndtr(wide))
            x = self.norm(f"{layer}.output", x)
        return x

    def scores(self, state):
        x = self.dense("cls.predictions.transform.dense", state)
        return self.norm("cls.predictions.transform", x * ndtr(x)) @ self.table("word").T


@pytest.fixture(scope="session")
def plain_bert():
    return PlainBert()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The model's folder."""
    from safetensors.numpy import save_file
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    folder = tmp_path_factory.mktemp("tiny-bert")
    config = {"model_type": "bert", "num_hidden_layers": LAYERS, "num_attention_heads": HEADS}
    (folder / "config.json").write_text(json.dumps(config))
    save_file(PlainBert.weights, folder / "model.safetensors")
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(PIECES)}))
    tokenizer.add_special_tokens(PIECES[:5])
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing(
        [{"ids": [2]}, {"seq": "A"}, {"ids": [3]}]
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder
