"""Reading one value as people type or paste it: X, O, an empty square or a number."""

from operator import index
from typing import Any, Literal

Player = Literal["X", "O"]

PLAYERS: tuple[Player, Player] = ("X", "O")
EMPTY = "."

# Full-width, circled and mathematical letters are not listed, since `visible` folds them.
# Black opens in five in a row, so a black stone is X, and a white one is the circle that it looks like.
_SPELLINGS = {
    "X": "Xx" "ХхΧχ" "×⨯⨉╳☓✕✖✗✘❌❎☒🗙🗴🗶🞨🞩🞪🞫🞬🞭🞮🆇🅧" "●⚫⬤",  # Latin; Cyrillic, Greek; symbols; stones
    "O": "Oo" "ОоΟοՕօ" "○◯〇◦∘⚪⚬⭕⭘❍◎🔘🞅🞆🞇🞈🞉🅾🅞",
    EMPTY: ".-_" "‐‒–—―−·・",  # AutoCorrect turns a hyphen into a dash
}  # fmt: skip
_MARKS = {character: mark for mark, spellings in _SPELLINGS.items() for character in spellings}

# Unicode files these as letters, symbols or accents, yet they draw nothing: Hangul fillers, the
# blank Braille pattern, the grapheme joiner, and the selectors that turn a symbol into an emoji.
_BLANK_GLYPHS = frozenset("\u115f\u1160\u3164\uffa0\u2800\u034f").union(map(chr, range(0xFE00, 0xFE10)))
_INVISIBLE_CATEGORIES = ("Cc", "Cf", "Zs", "Zl", "Zp")


def is_invisible(character: str) -> bool:
    if character.isascii():
        return not " " < character < "\x7f"

    import unicodedata  # only here, since nearly every click is pure ASCII

    return character in _BLANK_GLYPHS or unicodedata.category(character) in _INVISIBLE_CATEGORIES


def visible(text: str) -> str:
    """Drop white space and invisible characters, and fold forms such as full-width letters."""
    kept = "".join(character for character in text if not is_invisible(character))
    if kept.isascii():
        return kept

    import unicodedata

    return unicodedata.normalize("NFKC", kept)


def read_mark(text: str) -> str | None:
    """Return "X", "O" or EMPTY, or None when the text is none of them."""
    return _MARKS.get(text) or _MARKS.get(visible(text) or EMPTY)


def is_number(value: object) -> bool:
    """True of Python's and NumPy's numbers, and not of True or False."""
    if value is None or isinstance(value, int | float):
        return value is not None and not isinstance(value, bool)

    from numbers import Real  # only here, since a click never needs it

    return isinstance(value, Real) or _is_index(value)


def is_whole_number(value: Any) -> bool:
    """True of 3, 3.0 and numpy.int64(3), and not of True."""
    return is_number(value) and (_is_index(value) or float(value).is_integer())


def _is_index(value: Any) -> bool:
    try:
        index(value)
    except TypeError:
        return False
    return True
