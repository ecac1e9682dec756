"""How release 0.1.0 read words. Its models read new text so too, until they are rebuilt."""

import unicodedata
from dataclasses import dataclass

from wsi_core.text.language import Language
from wsi_core.text.readings import Reading
from wsi_core.text.spelling import APOSTROPHES, INNER_SIGNS, NUMBER, is_word, mark_of

# These stayed words of their own, though the dictionary takes them for function words.
_CONTENT_WORDS = {
    "ar": "عام يوم سنة",
    "de": "weg",
    "en": "haven won",
    "es": "estado estados sentid sentida sentidas sentido sentidos siente sintiendo",
    "fr": "aura avions sommes été étés",
    "hi": "घर मान वर्ग",
    "it": "faccia fatti fatto stati stato",
    "pl": "cal lat pan pana pani raz rok roku",
    "tr": "iş",
}


@dataclass(frozen=True)
class FirstRules(Language):
    stopped: frozenset[str]
    rules = 1
    inner_signs = APOSTROPHES
    keeps_supplied_whole = False

    def function_words(self) -> list[str]:
        return sorted(self.stopped)

    @staticmethod
    def is_letter(character: str) -> bool:
        is_joiner = character in "_\u00ad\u200c\u200d\u2060"
        return is_joiner or unicodedata.category(character)[0] in "LMN"

    def joins(self, left: str, right: str) -> bool:
        return left.endswith("n") and right == "t"

    def reading(self, written: str, lemma: str = "") -> Reading:
        form = self._fold(written)
        if not _is_all_letters(form):
            return Reading(NUMBER if form[:1].isdigit() else mark_of(written))
        lemma = self._fold(lemma) if lemma else self._look_up(form)
        return Reading(lemma if _is_all_letters(lemma) else form)

    def _look_up(self, form: str) -> str:
        lemma = self._fold(self._dictionary.lemma(form)) if self._dictionary else form
        if lemma in self.stopped:
            return form if form in _CONTENT_WORDS.get(self.code, "").split() else lemma
        return form if form in self.stopped else lemma


def _is_all_letters(form: str) -> bool:
    return is_word(form) and not any(
        (sign.isnumeric() and not sign.isalpha()) or sign in INNER_SIGNS for sign in form
    )
