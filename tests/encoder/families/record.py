"""Record what `transformers` makes of a tiny random model of each family that we accept.

It needs PyTorch and an older `tokenizers` than ours, so it has an environment of its own:

    uv run --no-project --with transformers --with torch tests/encoder/families/record.py
"""

import json
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

PARTS = ["We moored the old canoe, at last, on the far ", "riverbank", " of a slow brown stream."]
TEXT = ["".join(PARTS).replace("riverbank", "river bank"), "a mask hides the word from the gap"]
# RoBERTa's positions start after its padding token, which need not be 1.
PADDING = {"bert": 0, "distilbert": 0, "roberta": 3, "xlm-roberta": 1, "camembert": 1, "mpnet": 1}


def tokenizer_of(family):
    marks = ["<unk>", "<s>", "</s>", "<mask>"]
    marks.insert(PADDING[family], "<pad>")
    if family == "roberta":
        tokenizer, trainer = Tokenizer(models.BPE()), trainers.BpeTrainer
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
    elif family in ("xlm-roberta", "camembert"):
        tokenizer, trainer = Tokenizer(models.Unigram()), trainers.UnigramTrainer
        tokenizer.pre_tokenizer, tokenizer.decoder = (
            pre_tokenizers.Metaspace(),
            decoders.Metaspace(),
        )
    else:
        tokenizer, trainer = (
            Tokenizer(models.WordPiece(unk_token="<unk>")),
            trainers.WordPieceTrainer,
        )
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.train_from_iterator(TEXT * 3, trainer(vocab_size=90, special_tokens=marks))
    ends = [(mark, marks.index(mark)) for mark in ("<s>", "</s>")]
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=ends)
    return tokenizer


for family, padding in PADDING.items():
    torch.manual_seed(0)
    folder, tokenizer = Path(__file__).with_name(family), tokenizer_of(family)
    sizes = {"hidden_dim": 32} if family == "distilbert" else {"intermediate_size": 32}
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        max_position_embeddings=70,
        pad_token_id=padding,
        **sizes,
    )
    model = transformers.AutoModelForMaskedLM.from_config(config).eval()
    for name, weights in model.named_parameters():
        spread = 1 if "embeddings" in name or "relative" in name else 0.15
        weights.data = (weights.data + spread * torch.randn_like(weights)).half().float()
    encoded = tokenizer.encode("".join(PARTS))
    start, end = len(PARTS[0]), len(PARTS[0] + PARTS[1])
    word = [at for at, (_, last) in enumerate(encoded.offsets) if start <= last <= end]
    states = model(torch.tensor([encoded.ids]), output_hidden_states=True).hidden_states[1:]
    expected = {
        "transformers": transformers.__version__,
        "parts": PARTS,
        "ids": encoded.ids,
        "word": [layer[0, word].mean(0).double().round(decimals=4).tolist() for layer in states],
        "line": [layer[0, 1:-1].mean(0).double().round(decimals=4).tolist() for layer in states],
    }
    model.half().save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "expected.json").write_text(json.dumps(expected))
