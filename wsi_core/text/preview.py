"""A quick look at some sources, before the work of reading them whole."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wsi_core.errors import UnreadableFile
from wsi_core.reading.documents import Document
from wsi_core.reading.formats import TextColumnNeeded, read_source
from wsi_core.reading.report import Account, loss_lines
from wsi_core.reading.source import Source
from wsi_core.text.corpus import Corpus
from wsi_core.text.language import UNKNOWN, Language, language_shares
from wsi_core.text.segmenters import SEGMENTERS
from wsi_core.text.spelling import MARKS, SEPARATOR
from wsi_core.text.tokens import SUPPLIED, Block, tokenize

_SOURCES = 12
_CHARACTERS = 600_000  # kept of one source
_MOST_CHARACTERS = 40_000_000
_DOCUMENTS = 24
_PASSAGES = 240
_PASSAGE = 500  # characters, or bytes
_CJK_WORD = 1.8  # characters
_NOTABLE_SHARE = 0.1
_UNSPACED = ("bo", "dz", "km", "lo", "my", "th")


@dataclass(frozen=True)
class Preview:
    """What a sample of the sources says about them all."""

    files: int
    size: int  # bytes
    documents: Sequence[Document]
    words: int  # an estimate
    languages: Mapping[str, float]  # shares, largest first
    skipped: Sequence[str]  # why some of the sampled sources cannot be read
    losses: Sequence[str]  # of the sampled sources that were read to their end

    @property
    def language(self) -> Language:
        return Language(next(iter(self.languages), UNKNOWN))


@dataclass(frozen=True)
class Token:
    written: str
    term: str
    is_content: bool


def preview(sources: Sequence[Source]) -> Preview:
    """Read the start of a few sources. Asks for the text column if most of the input needs one.

    This is priority sampling: a large source is nearly sure to be drawn, and a small one that is
    drawn stands for the others of its size.
    """
    sizes = np.array([max(source.size, 1) for source in sources])
    priorities = sizes / (1 - np.random.default_rng(0).random(len(sources)))
    openings: dict[int, tuple[list[Document], float]] = {}
    failures: dict[int, UnreadableFile | TextColumnNeeded] = {}
    accounts: dict[int, Account] = defaultdict(Account)
    threshold = 0.0
    for place in np.argsort(-priorities).tolist():
        if openings and (len(openings) == _SOURCES or len(failures) >= 10 * _SOURCES):
            threshold = priorities[place]
            break
        try:
            openings[place] = _opening(sources[place], accounts[place])
        except (UnreadableFile, TextColumnNeeded) as error:
            failures[place] = error
    weights = np.maximum(sizes, threshold)
    unclear = [place for place in failures if isinstance(failures[place], TextColumnNeeded)]
    if weights[unclear].sum() > weights[list(openings)].sum():
        raise failures[unclear[0]]

    shown, passages = list[Document](), list[tuple[str, float]]()
    for place, (documents, characters) in sorted(openings.items()):
        shown += documents[: _DOCUMENTS // len(openings)]
        text = " ".join(document.text for document in documents)
        starts = _spread(len(text), _PASSAGES // len(openings))
        weight = characters * float(weights[place] / sizes[place]) / len(starts)
        passages += [(text[start : start + _PASSAGE], weight) for start in starts]
    languages = language_shares(passages)
    is_unspaced = next(iter(languages), "") in SEGMENTERS
    words = sum(
        weight * (1 / _CJK_WORD if is_unspaced else (text.count(" ") + 1) / len(text))
        for text, weight in passages
    )
    losses = loss_lines(
        (sources[place].name, loss)
        for place in sorted(openings)
        for loss in (*accounts[place].losses, *accounts[place].undated)
    )
    skipped = list(map(str, failures.values()))
    return Preview(len(sources), int(sizes.sum()), shown, round(words), languages, skipped, losses)


def _opening(source: Source, account: Account) -> tuple[list[Document], float]:
    """A source's first documents, and about how many characters it has in all."""
    documents, characters, shares = list[Document](), 0, list[float]()
    for document in read_source(source, account, progress=lambda _, share: shares.append(share)):
        if characters < _CHARACTERS:
            documents.append(document)
        characters += len(document.text)
        # While the share stands still, the reader is handing out what it had read ahead.
        if shares and (shares[-1] > shares[0] or characters > _MOST_CHARACTERS):
            return documents, characters / shares[-1]
    return documents, characters


def _spread(length: int, count: int) -> list[int]:
    """Where up to `count` passages start, evenly over a text."""
    count = min(count, -(-length // _PASSAGE))
    return np.linspace(0, max(0, length - _PASSAGE), count).astype(int).tolist()


def first_tokens(document: Document, language: Language, count: int) -> list[Token]:
    """How a build in this language will read the start of a document."""
    text = document.text if document.annotation else document.text[: 20 * count]
    tokens = tokenize(Block.of([text], [document.annotation or language.segment(text)]), language)
    forms = (tokens.spellings[form].as_py() for form in tokens.forms[: 4 * count + 100])
    ignored = {*MARKS, *language.function_words()}
    pairs = (form.split(SUPPLIED, 1) for form in forms if form not in (SEPARATOR, "\n"))
    terms = [(pair[0], language.term(*pair)) for pair in pairs][:count]
    return [Token(written, term, term not in ignored) for written, term in terms]


def corpus_languages(corpus: Corpus) -> dict[str, float]:
    """Each language's share of a whole corpus, largest first."""
    data = corpus.text.data
    passages = (data[start : start + _PASSAGE] for start in _spread(len(data), _PASSAGES))
    return language_shares((passage.tobytes().decode(errors="ignore"), 1) for passage in passages)


def language_notices(language: Language, shares: Mapping[str, float]) -> list[str]:
    """What a person should know about reading text with these `shares` as `language`."""
    notices = [
        f"About {share:.0%} of the text looks {Language(code).name}, but all of it is read as "
        f"{language.name}. If that is wrong, set the language, or build a model for each."
        for code, share in shares.items()
        if share >= _NOTABLE_SHARE and not language.is_like(code)
    ]
    if language.code in _UNSPACED:
        notices.append(
            f"{language.name} is split into words only at spaces. "
            "Unless your files have them between words, segment the text first."
        )
    return notices
