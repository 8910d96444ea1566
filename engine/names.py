"""Names in the forms by which they are compared."""

import re
import unicodedata

QUALIFIER = re.compile(r"[,(]| - ")
"""What follows says which one is meant, as in "Apple Store, Union Square"."""

_ACCENTS = re.compile("[\u0300-\u036f]")
_APOSTROPHES = re.compile("['\u2019]")
_WORD = re.compile(r"[^\W_]+")


def folded(name: str) -> str:
    """Without case or accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold())


def plain(name: str) -> str:
    """Without case, accents, apostrophes or extra spaces."""
    return " ".join(_APOSTROPHES.sub("", folded(name)).split())


def words(name: str) -> list[str]:
    """The plain name's runs of letters and digits."""
    return _WORD.findall(plain(name))
