"""What a token is by its spelling alone, in any language: a word, or one of the marks."""

import unicodedata

import numpy as np

SEPARATOR = "\x1e"  # stands between documents
REACH = 40  # the widest context, in tokens a side; so many separators start and end a block
LONGEST_WORD = 100  # in characters; a longer token is kept in the text, but is no word

# Terms for tokens that are not words. Every vocabulary starts with them, in this order.
EDGE, RARE, NUMBER, PARAGRAPH, SIGN = "<edge>", "<rare>", "<number>", "<paragraph>", "<sign>"
MARKS = (EDGE, RARE, NUMBER, PARAGRAPH, SIGN, *".,;:()-'\"$%/&")
EDGE_ID, RARE_ID, NUMBER_ID, PARAGRAPH_ID, STOP_ID = map(
    MARKS.index, (EDGE, RARE, NUMBER, PARAGRAPH, ".")
)

APOSTROPHES = "'’"
INNER_SIGNS = "·་׳״"  # of Catalan, Tibetan and Hebrew words

_ALIKE = """.!?。！？।؟… ,，、، ;； :： ([{（ )]}） -‐‑–— '‘’ "“”„«»「」 $£€¥ % / &""".split()
SIGNS = {SEPARATOR: EDGE, "\n": PARAGRAPH} | {sign: row[0] for row in _ALIKE for sign in row}
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u2060"))  # soft hyphen, word joiner
_JOINERS = f"\u200c\u200d'{INNER_SIGNS}"  # the first two are in Persian and Indic words


def normalised(written: str) -> str:
    """One spelling for all Unicode forms of a word."""
    if written.isascii():
        return written
    return unicodedata.normalize("NFKC", written.translate(_INVISIBLE)).replace("’", "'")


def fold(written: str) -> str:
    """One spelling for all cases too."""
    # Lower-casing the Turkish İ would leave its dot as a separate mark.
    return written.lower() if written.isascii() else normalised(written).replace("İ", "i").lower()


def is_word(form: str) -> bool:
    """Of a normalised form. HTML5 and 3D are words; 1990s and 10km are numbers."""
    if len(form) > LONGEST_WORD or form.isalpha():
        return len(form) <= LONGEST_WORD
    opens = form[:1].isalpha() or (form[:1].isdigit() and any(map(str.isupper, form)))
    return opens and all(
        sign.isalnum() or sign in _JOINERS or unicodedata.category(sign)[0] == "M" for sign in form
    )


def are_words(terms: np.ndarray) -> np.ndarray:
    """Of term ids. A word that is too rare for an id of its own is still one."""
    return (terms >= len(MARKS)) | (terms == RARE_ID)


def mark_of(written: str) -> str:
    """The term of a token that is no word."""
    other = NUMBER if written[:1].isdecimal() else RARE if len(written) > 1 else SIGN
    return SIGNS.get(written, other)
