"""Turn prose and identifiers into the terms that they are compared by."""

import re
from functools import lru_cache
from itertools import chain

import Stemmer
from bm25s.stopwords import STOPWORDS_EN

_WORD = re.compile(r"\w+")
# The joints of snake_case, camelCase and HTTPServer.
_JOINT = re.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_STOP_WORDS = frozenset(STOPWORDS_EN)


def terms_of(text: str) -> list[str]:
    return list(chain.from_iterable(map(_terms_of_word, _WORD.findall(text))))


def folded(name: str) -> str:
    """What the spellings of one name have in common."""
    return name.replace("_", "").casefold()


@lru_cache(maxsize=2**17)
def _terms_of_word(word: str) -> tuple[str, ...]:
    """The stem of each part and, where there are several, that of the whole."""
    parts = [part.casefold() for part in _JOINT.split(word) if part]
    kept = [part for part in parts if part not in _STOP_WORDS]
    if len(parts) > 1:
        kept.append(folded(word))
    # A stemmer has state, and indexes are built in threads.
    return tuple(Stemmer.Stemmer("english", 0).stemWords(kept))
