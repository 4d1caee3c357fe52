"""Telling which kind of game a text holds: SGF, a .psq game, a link, a list of moves or a board."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl

from xl_ttt.rules import psq, sgf
from xl_ttt.rules.marks import EMPTY, visible
from xl_ttt.rules.notation import Record, move_names, read_board, read_list, read_moves
from xl_ttt.rules.refusal import Refusal
from xl_ttt.rules.shape import Shape
from xl_ttt.rules.variants import Gravity, read_rule, shape_of

MOST_CHARACTERS = 20_000  # a ruled table of 20x20 has about 4,000

_PLAYOK_GOMOKU = '[GameType "61,'  # the board's side follows
_PLAYOK_GAME = re.compile(r'(?<=\s)(?=\[Event ")')
# Columns that are run together, or columns and a solver's figures, or a link.
_GAME_LINE = re.compile(r"\s*([1-9]{4,}|[1-9]+[\s,;]+-?1?\d([\s,;]+-?\d+)*|https?://\S+)\s*")
_LINK = re.compile(r"(?<!\S)([^\s?]*)\?(\w+=[^\s#<>\"]*)")
_LINK_FIELDS = {"board", "moves", "size", "rule"}

_DIGIT = re.compile(r"(-1|[012])(?:\.0?(?!\d))?")  # NumPy prints 1 as "1."
_DIGITS = {"0": EMPTY, "1": "X", "2": "O", "-1": "O"}
_COLUMN_NUMBERS = re.compile(r"(?m)^[ |]*1\W{0,3}2\W{0,3}3[\d\N{COMBINING ENCLOSING KEYCAP} |,;\t]*$\n?")
_COUNTERS = str.maketrans({"🔴": "X", "🟡": "O", **dict.fromkeys("⚪⚫⬜⬛", EMPTY)})


class NotAGame(Refusal):
    """Text that is none of the kinds. The message supposes that a board was meant."""


def games_in(text: str) -> list[str]:
    """The text of each game, where there are several: in SGF, from PlayOK, or one on each line."""
    if sgf.is_in(text):
        return [text[game.start : game.end] for game in sgf.games(text)]
    lines = [line for line in text.splitlines() if line.strip()]
    if all(map(_GAME_LINE.fullmatch, lines)) and re.search(r"(?m)^\s*\d{3}|://", text):
        return lines
    return [game for game in _PLAYOK_GAME.split(text) if visible(game)] or [text]


def read_game_text(text: str, size: Shape | None = None, rule: str | None = None) -> Record:
    """Read a game or a board. `size` is the board for a text that names none, and `rule` overrides any."""
    if len(text) > MOST_CHARACTERS:
        raise NotAGame(
            f"No board or game is {len(text):,} characters long: the limit is {MOST_CHARACTERS:,}."
        )
    if (games := max(len(games_in(text)), text.count(_PLAYOK_GOMOKU))) > 1:
        raise Refusal(f"The text holds {games:,} games, so give one of them.")
    if sgf.is_in(text):
        return sgf.read(sgf.games(text)[0], rule)
    if psq.is_in(text):
        return psq.read(text, rule)
    if "#/" not in text and ("://" in text or _LINK.search(text)):
        return _read_link(text, rule)
    return _read_plain(text, size, rule)


def read_fields(fields: Mapping[str, str], rule: str | None, win_length: int | None) -> Record:
    """The game in a link to the page. Moves such as `h8` are on 15x15 unless a size is given."""
    board, moves = (_folded(fields.get(name, "")).strip() for name in ("board", "moves"))
    size = shape_of(fields["size"], rule=rule) if fields.get("size") else None
    start = _read_plain(board, size, rule) if board else _read_list(moves, size, rule)
    start = start or Record(shape_of(size, rule=rule), [])
    if start.marks or not start.squares:
        start = start._replace(squares=read_moves(moves, start.shape, start.marks))
    elif board:  # it is a list of moves too
        taken = "".join("X" if square in start.squares else EMPTY for square in start.shape.squares)
        start = start._replace(squares=start.squares + read_moves(moves, start.shape, taken))
    return start._replace(shape=shape_of(start.shape, win_length), player=fields.get("player") or None)


def _read_link(text: str, rule: str | None) -> Record:
    found = _LINK.search(text.replace("&amp;", "&"))
    address, query = found.groups() if found else ("", "")
    fields = {name: value.rstrip(")") for name, value in parse_qsl(query, keep_blank_values=True)}
    if "gamesolver.org" in address and "pos" in fields:
        fields = {"rule": Gravity.rule, "moves": fields["pos"]}
    line, at = fields.get("line", ""), fields.get("at", "")
    if not (fields.keys() & _LINK_FIELDS and all(re.fullmatch(r"\d{0,3}", each) for each in (line, at))):
        raise Refusal("This link holds no game that can be read here, so paste the game's text.")
    fields["moves"] = fields.get("moves", "").rstrip(".")  # where the link ends a sentence
    record = read_fields(fields, fields.get("rule") or rule, int(line) if line else None)
    set_up = len(record.marks.replace(EMPTY, ""))
    shown = max(int(at) - set_up, 0) if at else None
    return record._replace(shape=shape_of(record.shape, rule=rule), shown=shown)


def _read_plain(text: str, size: Shape | None, rule: str | None) -> Record:
    """A list of moves, or else a board, which may be of digits or of red and yellow counters."""
    text = _folded(text)
    spelt = _in_letters(text, read_rule(rule or (size and size.rule)))
    if spelt is None and (listed := _read_list(text, size, rule)):
        return listed
    names = "".join(move_names(text)).lower()
    if spelt is None and re.fullmatch(r"\d+|[a-g]+", names):
        raise Refusal(
            'Numbers are moves only after a size, as in "3x3 5,1,9", and columns only under the rule '
            "gravity. A board of numbers needs / between its rows."
        )
    try:
        shape, marks = read_board(spelt or text)
    except Refusal as refusal:
        raise (refusal if spelt else NotAGame(refusal)) from None
    if spelt and shape[:2] == Gravity.usual_size:  # only four in a row is written so
        rule = rule or Gravity.rule
    return Record(_like(size, f"{shape.rows}x{shape.columns}", rule), [], marks)


def _folded(text: str) -> str:
    """The text without invisible characters and full-width forms, but with its white space."""
    return re.sub(r"\S+", lambda word: visible(word[0]), "\n".join(text.splitlines()))


def _in_letters(text: str, kind: type[Shape]) -> str | None:
    """A board of counters or of digits, in X, O and dots. None if the text is neither."""
    text = _COLUMN_NUMBERS.sub("", text)
    if "🔴" in text or "🟡" in text:
        return text.translate(_COUNTERS)
    if not re.fullmatch(r"""[\s,;/|\[\](){}"'`]*""", _DIGIT.sub("", text)):
        return None
    # No square's number begins with 0. A column's may, if they count from 0, but then there are no rows.
    has_rows = re.search(r"[\n/;\]]", text.strip().rstrip("]"))
    is_square = (len(_DIGIT.findall(text)) ** 0.5).is_integer()
    is_board = re.search(r"(?<!\d)0|\d{4}0", text) and (
        has_rows or (kind.move_noun == "square" and is_square)
    )
    if "\n" in text.strip():  # every square has a digit, so a spare separator is no square
        text = re.sub(r"[,;|\t]", " ", text)
    return _DIGIT.sub(lambda digit: _DIGITS[digit[1]], text) if is_board else None


def _read_list(text: str, size: Shape | None, rule: str | None) -> Record | None:
    """None if the text is no list of moves. It may begin with a size: `9x9 e5`.

    Without a size the board is 15x15, and bare numbers are no moves. Under gravity it is 6x7, and they are
    columns.
    """
    if sized := re.match(r"\s*(\d+[xX×]\d+)(?:[\s:]+|\Z)", text):
        return read_list(text[sized.end() :], _like(size, sized[1], rule))
    if side := text.partition(_PLAYOK_GOMOKU)[2].partition('"')[0]:
        return read_list(text, shape_of(side.partition(",")[0], rule=rule or "standard"))
    by_column = read_rule(rule or (size and size.rule)).move_noun == "column"
    opening = "".join(move_names(text)[:1]).lower()
    is_column = by_column and re.fullmatch("[a-np-t]+", opening)  # o is a mark
    if is_column or re.match("[a-w][1-9]", opening) or ((size or by_column) and opening.isdecimal()):
        return read_list(text, shape_of(size or (None if by_column else 15), rule=rule))
    return None


def _like(usual: Shape | None, size: str, rule: str | None) -> Shape:
    """A board of this size with the rule of `usual`, and with its win length too if it is as large."""
    shape = shape_of(size, rule=rule or (usual and usual.rule))
    return usual if usual and (usual[:2], usual.rule) == (shape[:2], shape.rule) else shape
