"""Text as a language model takes it: word pieces, and the capitals that most models cannot see."""

import re
from functools import lru_cache
from pathlib import Path

TOKENIZER = "tokenizer.json"
CASINGS = LOWER, CAPITALISED, UPPER = range(3)

# WordPiece parts text at all of these marks, so a token gives the same pieces alone as in its line.
_TOKEN = re.compile(r"[^\s!-/:-@\[-`{-~«»\u2010-\u2027]+|\S")


class Splitter:
    """A model's tokenizer. A "[SEP]" in the user's text is only text."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self.start, self.end = self._tokenizer.encode("").ids
        masks = map(self._tokenizer.token_to_id, ("[MASK]", "<mask>"))
        self.mask: int = next(mask for mask in masks if mask is not None)
        self._token_pieces = lru_cache(maxsize=100_000)(self._cased_token)
        self.of_bytes = lru_cache(maxsize=200_000)(
            lambda token: self.cased(token.decode(errors="ignore"))
        )

    def ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True
        ).ids

    def caseless(self, text: str) -> list[tuple[int, int]]:
        return [(piece, LOWER) for piece in self.ids(text)]

    def cased(self, text: str) -> list[tuple[int, int]]:
        """Each piece, with the casing of its word. For WordPiece models only."""
        return [piece for token in _TOKEN.findall(text) for piece in self._token_pieces(token)]

    def _cased_token(self, token: str) -> list[tuple[int, int]]:
        casing = UPPER if len(token) > 1 and token.isupper() else int(token[0].isupper())
        return [(piece, casing) for piece in self.ids(token)]

    def whole_words(self) -> dict[int, str]:
        """The pieces that can stand alone after a space."""
        pieces = range(self._tokenizer.get_vocab_size())
        written = {piece: self._tokenizer.decode([piece]).strip() for piece in pieces}
        return {
            piece: word
            for piece, word in written.items()
            if word.isalpha() and self.ids(f" {word}") == [piece]
        }
