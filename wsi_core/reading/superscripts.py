"""Keep a note mark from joining its word, while "19th" and "Mme" stay whole."""

import re

# Readers put these around raised text. Unicode sets them aside for a program's own use.
RAISE, LOWER = "\ufdd0", "\ufdd1"

_RAISED = re.compile(f"{RAISE}([^{RAISE}{LOWER}]*+){LOWER}")
_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LETTER_MARK = re.compile(r"[a-z](,[a-z])*|[ivx]+|TM")
_WHOLE_WORD = re.compile(r"[^\W\d_]{3}")


def raised(text: str) -> str:
    return RAISE + text + LOWER


def raised_digits(text: str) -> str:
    return text.translate(_DIGITS)


def set_superscripts(text: str) -> str:
    """Write raised numbers as "bank¹", and raised letters that mark a note as "bank[a]"."""
    if RAISE not in text and LOWER not in text:
        return text
    text = text.replace(LOWER + RAISE, "")

    def written(found: re.Match[str]) -> str:
        before = text[max(0, found.start() - 3) : found.start()]
        if _LETTER_MARK.fullmatch(found[1]) and _WHOLE_WORD.fullmatch(before):
            is_ordinal = before[-1].isupper() and not before.strip("IVXL")  # French "XIXe"
            return found[1] if is_ordinal else f"[{found[1]}]"
        # Readers raise any link that may lead to a note, but "Act 2" and "page 12" are text.
        stands_alone = before[-1:].isspace() and not text[found.end() : found.end() + 1].isalpha()
        return found[1] if stands_alone or _WHOLE_WORD.search(found[1]) else raised_digits(found[1])

    return _RAISED.sub(written, text).replace(RAISE, "").replace(LOWER, "")
