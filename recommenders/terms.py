"""Search terms: the words of a text without case, accents, plural endings or function words.

One rule serves English, Portuguese and Spanish at once, because a query is too short to tell its language. It is
looser than the normal form of tags: two words that share a term only match each other's searches.
"""

import re
import unicodedata
from functools import lru_cache

MAX_LENGTH = 40

# Apart from "C++" and "C#", a word is letters and digits, with the accents and vowels that are written as marks.
# Chinese and Japanese have no spaces, so each of their characters is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e00-\u0eff"
WORD = re.compile(rf"(?:[^\W_{_UNSPACED}]++[{_MARKS}]*+)++(?:(?:\+\+|#)(?!\w))?|[{_UNSPACED}]")

_FUNCTION_WORDS = """
    a about after all also an and any are as at be been being between both but by can could did does during each for
    from had has have he her here his how i if in into is it its may more most my no not of on or other our out over s
    she should so some such than that the their them then there these they this those through to under up upon us very
    via was we were what when where which while who whose why will with within without would you your
    ao aos com como da das de do dos e ela elas ele eles em entre essa esse esta estas este estes foi foram mais mas
    na nas nao nos num numa o os ou para pela pelas pelo pelos por que se seu seus sob sobre sua suas um uma
    al con del desde el en es estos fue la las lo los pero su sus un una y
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_PLURALS = (("oes", "ao"), ("ais", "al"), ("eis", "el"), ("gens", "gem"), ("yses", "ysis"))


def fold(text: str) -> str:
    """The text without case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_UNACCENTED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=200_000)
def term(word: str) -> str:
    """The term of one word; empty for a function word."""
    folded = "".join(WORD.findall(fold(word)))[:MAX_LENGTH]
    if folded in FUNCTION_WORDS:
        return ""
    if len(folded) <= 3:
        return folded
    for plural, singular in _PLURALS:
        if folded.endswith(plural) and len(folded) > len(plural) + 1:
            folded = folded.removesuffix(plural) + singular
            break
    # "study" and "studies" meet at "studi", "rede" and "redes" at "red", "virus" and "viruses" at "viru".
    for ending in "ses":
        if len(folded) > 3 and not folded.endswith("ss"):
            folded = folded.removesuffix(ending)
    return folded[:-1] + "i" if folded.endswith("y") else folded


def terms(text: str) -> list[str]:
    return list(filter(None, map(term, WORD.findall(text))))
