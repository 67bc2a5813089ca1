"""Students' display names."""

import re
import unicodedata

from app.engine.messages import Refusal, _

MAX_NAME = 40
# Cyrillic and Greek letters, and digits, that pass for Latin letters in one case or the other.
_LOOK_ALIKES = str.maketrans("авекмнорстухѕјіԁαβεζηικμνορτυχıi10", "abekmhopctyxsjldabezhlkmnoptyxlllo")
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"  # Hangul fillers, which count as letters and show nothing


def display_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(name) > MAX_NAME:
        raise Refusal(_("A name has at most %(limit)s characters."), limit=MAX_NAME)
    if not name_key(name) or any(unicodedata.category(it)[0] == "C" or it in _BLANK_LETTERS for it in name):
        raise Refusal(_("A name needs a letter or a digit, and no invisible characters."))
    return name


def name_key(name: str) -> str:
    """The same for names that differ only in case, accents, spacing, punctuation or alphabet."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold())).translate(_LOOK_ALIKES)


def in_order(name: str) -> str:
    """A sort key that puts Á before B, and 2 before 10."""
    plain = "".join(it for it in unicodedata.normalize("NFKD", name).casefold() if not unicodedata.combining(it))
    return re.sub(r"\d+", lambda digits: digits[0].zfill(MAX_NAME), plain)
