"""The lemmas of written forms, out of context."""

from functools import cache


class Dictionary:
    """simplemma's, for one language. Callers ask once for each distinct form."""

    def __init__(self, code: str) -> None:
        from simplemma import Lemmatizer
        from simplemma.strategies import DefaultStrategy

        self._code, self._strategy = code, DefaultStrategy()
        self._lemmatizer = Lemmatizer(0, lemmatization_strategy=self._strategy)

    def has(self, form: str) -> bool:
        return self._strategy.is_dictionary_member(form, self._code)

    def lemma(self, form: str) -> str:
        lemma = self._lemmatizer.lemmatize(form, self._code)
        if self._code == "de" and "ss" in lemma:
            # It mixes the spellings of before and after 1996, even among one word's forms.
            respelt = self._lemmatizer.lemmatize(lemma, self._code)
            return respelt if respelt.casefold() == lemma.casefold() else lemma
        return lemma


@cache
def dictionary_of(code: str) -> Dictionary | None:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return Dictionary(code) if code in SUPPORTED_LANGUAGES else None
