"""Board text in the forms that people type and paste, split into rows of squares.

A space may pad a mark or be an empty square, and a comma may end a row or a square. So the text is read
in each way, and what counts is which readings make a board.
"""

from math import isqrt

from xl_ttt.rules.marks import EMPTY, read_mark, visible
from xl_ttt.rules.refusal import Refusal, quoted
from xl_ttt.rules.shape import MAX_SIDE, MIN_SIDE

Rows = list[list[str]]
"""The text of each square, row by row. An empty string is a square that was left blank."""

# The first of these that the text uses ends its rows, and the next may end their squares.
_SEPARATORS = "\n/\\;|,\t "
_STAND_INS = str.maketrans({**dict.fromkeys("[](){}\"'‘’“”`"), **dict.fromkeys("│┃║", "|"), "、": ","})
_RULING = "-=+|: " + "".join(map(chr, range(ord("─"), ord("╬") + 1)))


def split_board(text: str) -> Rows:
    """Split text into rows of squares. If no reading is a board, return one for the caller to refuse."""
    plain = [list(row) for row in visible(text).split("/")]
    if _is_board(plain) and all(read_mark(square) for row in plain for square in row):
        return plain

    tidy = _tidied(text)
    ending = next((separator for separator in _SEPARATORS if separator in tidy.strip(separator)), "\n")
    lines = tidy.strip(ending).split(ending)
    unspaced = [list(visible(line).strip(_SEPARATORS)) for line in lines if visible(line)]
    separated = _separated(lines)
    readings = [*separated, unspaced, *_spaced(lines, ending), *map(folded, _runs(tidy))]
    for padded in (f" {ending} ", f"{ending} "):
        if tidy.count(padded) == tidy.count(ending):
            readings += _spaced(tidy.split(padded), padded)
    boards = [
        rows for number, rows in enumerate(readings) if _is_board(rows) and rows not in readings[:number]
    ]
    if not boards:
        if len(readings[0]) < 2:
            raise Refusal(
                f'A board is text such as "XO./.X./..." or moves such as "h8i9", not {quoted(text)}.'
            )
        return readings[0]

    best, *rivals = (rows for rows in boards if _likelihood(rows) == max(map(_likelihood, boards)))
    if rivals:
        sizes = " or ".join(f"{len(rows)}x{len(rows[0])}" for rows in (best, *rivals))
        raise Refusal(f"The board could be {sizes}: write . for each empty square, and / between rows.")
    return best


def folded(squares: list[str]) -> Rows:
    """Cut a flat list into the rows of a square board, or leave it as one row if it does not fit."""
    side = isqrt(len(squares))
    if side < MIN_SIDE or side**2 != len(squares):
        return [squares]
    return [squares[start : start + side] for start in range(0, len(squares), side)]


def _tidied(text: str) -> str:
    """Drop brackets, quotes and invisible characters, and spell each separator in one way."""
    lines = (
        "".join(each if each == "\t" else " " if each.isspace() else visible(each) for each in line)
        for line in text.splitlines()
    )
    return "\n".join(lines).replace("],", "\n").translate(_STAND_INS).strip("\n")


def _separated(lines: list[str]) -> list[Rows]:
    """The readings in which a separator parts the squares, as in a table with or without ruled lines."""
    lines = [line for line in lines if not _is_ruling(line)]
    for separator in _SEPARATORS.strip("\n "):
        if lines and all(separator in line for line in lines):
            rows = [[square.strip() for square in line.split(separator)] for line in lines]
            if separator == "|" and not any(row[0] or row[-1] for row in rows):
                return [[row[1:-1] for row in rows], rows]
            return [rows]
    return []


def _is_ruling(line: str) -> bool:
    is_row_of_dashes = "|" in line and "--" not in line and not line.strip("-| ")
    return not line.strip(_RULING) and not is_row_of_dashes


def _spaced(lines: list[str], ending: str) -> list[Rows]:
    """The readings in which a space is an empty square, with or without another space between squares."""
    side = len(lines)
    has_dots = EMPTY in map(read_mark, visible("".join(lines)))
    if ending == "\n" and side == max(map(len, lines)) and not has_dots:
        lines = [line.ljust(side) for line in lines]  # editors drop the spaces that end a line
    if len(set(map(len, lines))) > 1:
        return []
    rows = [[square.strip(" ") for square in line] for line in lines]
    # "XOX / OX / XOX" lacks a mark, and is not four squares wide.
    is_padded = len(lines[0]) != side and all(line[:1] == " " and line.strip() for line in lines[1:])
    readings = [] if is_padded else [rows]
    if not any(square for row in rows for square in row[1::2]):
        readings.append([row[::2] for row in rows])
    return readings


def _runs(text: str) -> list[list[str]]:
    """The readings as one flat list of squares, with no sign of where a row ends."""
    bare = text.strip(_SEPARATORS)
    runs = [[square.strip(" ") for square in text]]
    for separator in _SEPARATORS.strip(" "):
        runs += [[square.strip(" ") for square in each.split(separator)] for each in (text, bare)]
    words = bare.split(" ")
    return [*runs, list(bare) if len(words) == 1 else words] if all(words) else runs


def _is_board(rows: Rows) -> bool:
    return MIN_SIDE <= len(rows) <= MAX_SIDE and all(
        MIN_SIDE <= len(row) == len(rows[0]) <= MAX_SIDE
        and all(not square or (len(square) == 1 and square not in _SEPARATORS) for square in row)
        for row in rows
    )


def _likelihood(rows: Rows) -> tuple[bool, bool]:
    """Rank a reading: best if it has dots and no blanks for its empty squares, and next if it is square."""
    squares = {square for row in rows for square in row}
    return "" not in squares and EMPTY in map(read_mark, squares), len(rows) == len(rows[0])
