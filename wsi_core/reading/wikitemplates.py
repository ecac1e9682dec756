"""The words that a wiki's templates stand for. A dump has only their names and arguments."""

import re
from collections.abc import Callable, Sequence

PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\|)?([^\[\]|:]*+)\]\]")

_NAMED = re.compile(r"\s*+([\w -]+?)\s*+=(.*)", re.DOTALL)
_MEASURE = re.compile(r"[-−+\d.,/]+|to|and|or|by|x|–")
_LANGUAGE = re.compile(r"[a-z]{2}(-\w+)?")
_CENTURY = re.compile(r"-?([IVX]+)e(r?)( siècle| s)?")
_ASIDE = re.compile(
    r"cit[ae]|sfn|harv|[er]fn|ref|réf|rp?$|note|ipa|api|pron|respell|audio|coord|anchor|flagicon|#"
    r"|.*(?:needed|nécessaire|requerida)"
)
_TEXT_ARGUMENTS = ("1", "text", "quote", "texte", "texto", "cita", "текст")
_SYMBOLS = {"ndash": "–", "mdash": "—", "mdashb": "—", "snd": " – ", "nbsp": " ", "'s": "'s"}
_SYMBOLS |= {"'": "'", "e": "e", "er": "er", "1er": "1er", "1re": "1re", "spaced ndash": " – "}
_SYMBOLS |= dict.fromkeys(["end", "s-end", "end table", "table end", "!)"], "\n|}")


def _measure(arguments: Sequence[str]) -> str:
    unit = next((i for i, part in enumerate(arguments) if not _MEASURE.fullmatch(part)), 0)
    return " ".join(arguments[: unit + 1])


_WORDINGS: dict[str, Callable[[Sequence[str]], str]] = {
    "nowrap, nobr, small, smaller, sc, nihongo, val, vr, ill, abbr, em, lien, nts": lambda a: a[0],
    "lang, langue, transl, transliteration, rtl-lang, angbr": lambda a: a[-1],
    "convert, cvt": _measure,
    "chem": "".join,
    "date, date-, date de naissance, date de décès, fecha, datum, unité, nombre, nb, unidad, "
    "heure, frac": lambda a: " ".join(a[:3]),
    "s, s-, -s, -s-, siècle": lambda a: f"{a[0]}e siècle",
    "siglo": lambda a: f"siglo {a[0]}",
    'citation, ", q': lambda a: f"“{a[0]}”",
    "blockquote, quote, quotation, cquote, bquote, quote box, poem quote, poemquote, "
    "citation bloc, zitat, cita, citazione, citaat, cytat, цитата": lambda a: f"\n{a[0]}\n",
}
_WORDING = {name: wording for names, wording in _WORDINGS.items() for name in names.split(", ")}


def template_text(template: re.Match[str]) -> str:
    written, _, rest = template[1].partition("|")
    name = written.strip().lower()
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    if name.startswith("formatnum:"):
        return name.partition(":")[2]
    if century := _CENTURY.fullmatch(written):
        return f"{century[1]}e{century[2]}{' siècle' if century[3] else ''}"
    before = template.string[max(0, template.start() - 2) : template.start()]
    is_in_sentence = before[:1].isalpha() and before[1:] in (" ", "'", "’")
    if name in _WORDING or name == "as of" or (is_in_sentence and not _ASIDE.match(name)):
        return _worded(name, rest)
    return ""


def _worded(name: str, rest: str) -> str:
    arguments: list[str] = []
    for part in PLAIN_LINK.sub(r"\1", rest).split("|"):
        if not (named := _NAMED.match(part)):
            arguments.append(part.strip())
        elif named[1].lower() in _TEXT_ARGUMENTS and not (
            name == "citation" and named[1] == "quote"
        ):
            arguments.insert(0, named[2].strip())
    arguments = list(filter(None, arguments))
    if not arguments:
        return ""
    if name in _WORDING:
        return _WORDING[name](arguments)
    if name == "as of":
        return f"{'as' if 'lc=' in rest else 'As'} of {arguments[0]}"
    # There are thousands more. One in mid-sentence usually shows its first argument.
    return next((part for part in arguments if not _LANGUAGE.fullmatch(part)), "")
