"""Where a table says that its word is, in whichever way it counts."""

import re
from collections.abc import Iterator

type Span = tuple[int, int]

_SPAN = re.compile(r"(\d{1,9})(?:\.0)?\s*[-–—:,; ]\s*(\d{1,9})")
_START = re.compile(r"\W*(\d{1,9})(?:\.0)?\W*")
_WORD = re.compile(r"\w+")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_SPREADSHEET_DATE = re.compile(
    rf"(?:\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d+|.*(?:{'|'.join(_MONTHS)}).*)", re.IGNORECASE
)


def find_span(text: str, word: str, positions: str) -> tuple[Span | None, str]:
    """The span that `positions` mean; and a note, if they cannot be taken as they stand."""
    if _SPREADSHEET_DATE.fullmatch(positions):
        first, second = sorted([*_day_and_month(positions), 0, 0][:2])
        span = _settle(text, word, first, second)
        if span and _starts_like(text, span, word):
            return span, f"the positions {positions} are a date, and were read as {first}-{second}"
        span = None
    elif numbers := _SPAN.search(positions):
        span = _settle(text, word, int(numbers[1]), int(numbers[2]))
    elif number := _START.fullmatch(positions):
        span = _starting_at(text, word, int(number[1]))
    else:
        span = None
    return span, "" if span else f"the positions {positions} fit no word; took the first mention"


def token_span(text: str, index: int) -> Span | None:
    tokens = [token.span() for token in re.finditer(r"\S+", text)]
    return tokens[index] if 0 <= index < len(tokens) else None


def _day_and_month(date: str) -> Iterator[int]:
    """A spreadsheet turns 4-8 into 04-Aug, or into a day of the current year."""
    for part in re.findall(r"\d+|[a-z]{3}", date.lower()):
        if part in _MONTHS:
            yield _MONTHS.index(part) + 1
        elif part.isdecimal() and len(part) < 4:
            yield int(part)


def _starting_at(text: str, word: str, start: int) -> Span | None:
    """A lone number: the word's first character, from 0 or 1, or else the number of its token."""
    starts = [a for a, _ in _readings(text, start, start) if a >= 0]
    found = [_WORD.match(text, a) for a in starts if not text[a - 1 : a].isalnum()]
    spans = [match.span() for match in found if match]
    tokens = filter(None, (token_span(text, start), token_span(text, start - 1)))
    words = [m.span() for token in tokens if (m := _WORD.search(text, *token))]
    for span in (*spans, *words):
        if _starts_like(text, span, word):
            return span
    if word and text.startswith(word, start):  # a script without spaces
        return start, start + len(word)
    return next((span for span in spans if span[0] == start), None)


def _settle(text: str, word: str, start: int, end: int) -> Span | None:
    """The span as given, unless another common way of counting is the one that finds the word."""
    spans = [(a, b) for a, b in _readings(text, start, end) if 0 <= a < b <= len(text)]
    whole = [span for span in spans if is_whole_word(text, *span)]
    for span in whole:
        if _starts_like(text, span, word):
            return span
    if (start, end) in whole:  # an irregular form, such as "went"
        return start, end
    # Scripts without spaces have no visible ends of words.
    is_there = (start, end) in spans and word.casefold() in text[start:end].casefold()
    return (start, end) if is_there else None


def _starts_like(text: str, span: Span, word: str) -> bool:
    return text[slice(*span)].casefold().startswith(word.casefold()[:3])


def _readings(text: str, start: int, end: int) -> Iterator[Span]:
    yield start, end
    yield start, end + 1  # the end is inclusive
    yield start - 1, end  # counted from 1, as R does
    yield start - 1, end - 1  # or with an opening quotation mark that is now gone
    if not text.isascii():
        data = text.encode()
        yield len(data[:start].decode(errors="ignore")), len(data[:end].decode(errors="ignore"))


def is_whole_word(text: str, start: int, end: int) -> bool:
    return (
        text[start].isalnum()
        and not text[end - 1].isspace()
        and not text[start - 1 : start].isalnum()
        and not text[end : end + 1].isalnum()
    )
