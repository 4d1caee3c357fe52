"""How a board spells X, O and an empty square: reading a cell as a mark, and choosing what to write.

A `Spelling` is given in ttt_Marks, which `xl-ttt add --marks` fills, or else learnt from the board.
"""

import re
from collections import Counter
from collections.abc import Sequence

from xl_ttt.game.values import Value, describe, is_blank, refusal_of
from xl_ttt.rules import EMPTY, PLAYERS, Player, Refusal, opponent, quoted
from xl_ttt.rules.marks import read_mark, visible
from xl_ttt.sheet import names
from xl_ttt.sheet.cells import Area, Plain
from xl_ttt.sheet.ownership import is_built
from xl_ttt.sheet.scope import Scope

Spelling = dict[str, Plain]
"""What a cell holds for "X", for "O" and for EMPTY, in that order."""

USUAL: Spelling = {"X": "X", "O": "O", EMPTY: None}

# Latin, full-width, Cyrillic and Greek letters, stones and emoji. Any other cross goes with ○.
_PAIRS = ("XO", "xo", "ＸＯ", "ｘｏ", "ХО", "хо", "ΧΟ", "χο", "⚫⚪", "❌⭕")
_PARTNERS = {pair[side]: pair[1 - side] for pair in _PAIRS for side in (0, 1)}
# A workbook that an earlier release saved while stepping has marks such as X₁₃ and ◉₁₄.
SUBSCRIPTS = tuple("₀₁₂₃₄₅₆₇₈₉")


def parse_spelling(text: str) -> Spelling:
    """Read text such as `R,Y` or `1,-1,0`."""
    words = [word.strip() for word in re.split("[,;，、]", text.replace("\N{MINUS SIGN}", "-"))]
    values = [float(word) if re.fullmatch(r"-?(0|[1-9][0-9]{0,8})", word) else word or None for word in words]
    if len(values) not in (2, 3) or any(map(is_blank, values[:2])) or len(set(values)) < len(values):
        raise Refusal(
            "--marks takes the first player's mark, the second's, and perhaps an empty square's, "
            f"all different, as in R,Y or 1,-1,0, not {quoted(text)}."
        )
    return dict(zip(USUAL, [*values, None], strict=False))


def given_spelling(scope: Scope, name: str = names.MARKS) -> Spelling:
    """What ttt_Marks holds, or nothing unless it has a mark for each side."""
    values = [value if isinstance(value, str | int | float) else None for value in scope.row(name, 3)]
    is_whole = len(values) > 1 and not any(map(is_blank, values[:2]))
    return dict(zip(USUAL, [*values, None], strict=False)) if is_whole else {}


def find_mark(value: Value, given: Spelling) -> str | None:
    """Return "X", "O" or EMPTY, or None when the value is none of them."""
    if not given:
        text = value.rstrip("".join(SUBSCRIPTS)) or value if isinstance(value, str) else None
        return EMPTY if value is None else "O" if text == "◉" else None if text is None else read_mark(text)
    for key in (_as_text, _loosely):  # so that two marks may look alike, as ◎ and ○ do
        for mark, spelt in [*given.items(), (EMPTY, None)]:
            if key(value) == key(spelt):
                return mark
    return None


def _as_text(value: Value) -> str:
    return "" if value is None else visible(value) if isinstance(value, str) else describe(value)


def _loosely(value: Value) -> str:
    return read_mark(_as_text(value)) or _as_text(value).casefold().replace("\N{MINUS SIGN}", "-")


def unknown_mark(value: Value, where: str, given: Spelling, *, may_add: bool = False) -> Refusal:
    """`where` names the value, as in "Cell B3". `may_add` says that `add --marks` suits this board."""
    if given:
        first, second = (describe(given[side]) for side in PLAYERS)
        return refusal_of(value, where, f"a square must be {first}, {second} or empty, as --marks has it")
    remedy = ": for marks of your own, run xl-ttt add with --marks FIRST,SECOND[,EMPTY]" * may_add
    if _as_text(value) == "0":
        return Refusal(
            f"{where} holds the digit 0: type the letter O if you meant that, "
            f'or link a board with =Grid&"" to keep its blanks{remedy.replace(":", ";")}.'
        )
    return refusal_of(value, where, f"a square must be X, O or empty{remedy}")


def as_mark(value: Value, where: str) -> str:
    """A square of a board that has no marks of its own."""
    if mark := find_mark(value, {}):
        return mark
    raise unknown_mark(value, where, {})


def spelling_of(scope: Scope, board: Area) -> Spelling:
    """What to write on a board. Where it shows no example, it is spelt as ttt_MarksSeen last saw it."""
    if is_built(scope, board):
        return USUAL  # its formats draw these
    given, values = given_spelling(scope), [cell.value for cell in scope.cells(board)]
    before = given_spelling(scope, names.MARKS_SEEN) or USUAL
    shown = _commonest(values, given)
    empty = given.get(EMPTY) if given.get(EMPTY) is not None else shown.get(EMPTY, before[EMPTY])
    if given:
        return given | {EMPTY: empty}

    def spelt(side: Player) -> Plain:
        other = shown.get(opponent(side))
        if side in shown or other in (None, before[opponent(side)]):
            return shown.get(side, before[side])
        # ○ plays against a cross in tic-tac-toe, and against a black stone on any larger board.
        cross = "×" if (board.rows, board.columns) == (3, 3) else "●"
        return _PARTNERS.get(str(other)[0], "○" if side == "O" else cross)

    return {"X": spelt("X"), "O": spelt("O"), EMPTY: empty}


def _commonest(values: Sequence[Value], given: Spelling) -> Spelling:
    """The commonest spelling of each mark that these cells hold. Stray spaces are no part of any."""
    found: Spelling = {}
    for value, count in Counter(values).most_common():
        is_stray = str(value).isspace() and count * 2 < len(values)  # people clear a cell with the space bar
        if (mark := find_mark(value, given)) and isinstance(value, str | None) and not is_stray:
            found.setdefault(mark, value.strip() if value and mark != EMPTY else value or None)
    return found


def in_own_marks(scope: Scope, text: str) -> str:
    """Call X and O by the marks in ttt_Marks. A quotation of someone's input stays as it is."""
    marks = {side: _as_text(spelt) for side, spelt in given_spelling(scope).items()}
    return re.sub(r'"[^"]*"|\b(?:an )?([XO])\b', lambda found: marks.get(found[1], found[0]), text)
