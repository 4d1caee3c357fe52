"""The Smart Game Format, FF[4], in which five in a row is game 4: https://www.red-bean.com/sgf/

A point is two letters, its column and then its row, from aa at the top left. Black is X.
"""

import re
from bisect import bisect_left
from codecs import getincrementaldecoder
from collections.abc import Sequence
from contextlib import suppress

from sgfmill import sgf_grammar

from xl_ttt.game.log import Move
from xl_ttt.rules import EMPTY, Player, Position, Refusal, Shape, opponent, quoted, shape_of
from xl_ttt.rules.rule_names import rule_mentioned

Node = dict[str, list[bytes]]

_PLAYERS: dict[str, Player] = {"B": "X", "W": "O"}
_COLOURS = {player: colour for colour, player in _PLAYERS.items()}
_SET_UP = {"AB": "X", "AW": "O", "AE": EMPTY}
_WIN_LENGTH = re.compile(r"(?:^|, )(\d{1,2}) in a line$")  # RU is free text, and `extend` puts this there
_RULE_IN_TITLE = re.compile(r" : (\w+) rule$")  # where the ORC renju server gives it
_GO_RULES = ("japanese", "chinese", "korean", "aga", "nz", "goe", "ing", "tromp-taylor")
_SWALLOWED_MOVE = re.compile(rb";\s*[BW]\s*\[[a-z]{2}\Z")
_CHARSET = re.compile(rb"CA\s*\[([\w -]{1,40})\]")
_FIFTH_MOVES = b"5A[", b"QA["  # the same server's property, whose digit sgfmill will not take
_MOST_PARTS = 300_000  # sgfmill needs about a second and 100 MB for these
_NO_RESULT = ("", "?", "*", "unknown", "void")
_WON_BY = {"R": " by resignation", "T": " on time", "F": " by forfeit"}
_VALUE = re.compile(rb"\[[^\\\]]*(?:\\.[^\\\]]*)*\]", re.DOTALL)
# These two search a game in which each value has been blanked out with underscores.
_MAIN_LINE = re.compile(rb"(?P<root>\(\s*;[^;()]*)[^)]*")
_RULE = re.compile(rb"(?<![A-Za-z])R[a-z]*U[a-z]*(?:\s*_+)+")


def games(data: bytes) -> list[list[Node]]:
    """Each game's main line, in UTF-8: in Big5, Shift-JIS and GBK a character can end in a \\ or ] byte."""
    if sum(map(data.count, b";[(\\")) > _MOST_PARTS:
        raise Refusal(f"It has over {_MOST_PARTS:,} nodes and properties, so save the one game by itself.")
    try:
        utf8 = data.decode(_charset(data), "surrogateescape").encode("utf-8", "surrogatepass")
        trees = sgf_grammar.parse_sgf_collection(utf8.replace(*_FIFTH_MOVES))
    except (ValueError, AttributeError):  # sgfmill raises the second for a property outside any node
        raise Refusal("It is not an SGF game, or it is cut short.") from None
    return [list(sgf_grammar.main_sequence_iter(tree)) for tree in trees]


def rule_of(nodes: list[Node]) -> str:
    return _rule(nodes[0])[0]


def read(nodes: list[Node], rule: str) -> tuple[Position, list[int], str]:
    """The start of the game, the squares played from it, and a sentence on any recorded result."""
    if any(_SWALLOWED_MOVE.search(value) for node in nodes for values in node.values() for value in values):
        raise Refusal("A comment runs into the next move, so name the file's encoding in it, as in CA[Big5].")
    _check_game(nodes[0])
    columns, _, rows = (_text(nodes[0], "SZ") or "15").partition(":")
    shape = shape_of(f"{rows}x{columns}" if rows else columns, _rule(nodes[0])[1], rule)
    marks = [EMPTY] * shape.size
    first: Player | None = None
    squares: list[int] = []
    for node in nodes:
        for name in sorted(node.keys() & _SET_UP):
            if squares:
                raise Refusal(f"It sets up stones after move {len(squares)}, which no game could do.")
            for square in (square for value in node[name] for square in _rectangle(value, shape)):
                marks[square - 1] = _SET_UP[name]
        if not squares:
            first = _PLAYERS.get(_text(node, "PL").upper(), first)
        for colour in sorted(node.keys() & _PLAYERS):
            first = first if squares else _PLAYERS[colour]
            if first and _PLAYERS[colour] != (opponent(first) if len(squares) % 2 else first):
                raise Refusal(f"Move {len(squares) + 1} is out of turn.")
            point = _text(node, colour)
            if not point or (point == "tt" and max(shape.rows, shape.columns) < 20):
                raise Refusal(f"Move {len(squares) + 1} is a pass, which this game does not have.")
            squares.append(_square(point, shape))
    board = Position(shape, "".join(marks), "X").rows
    return Position.read(board, first, shape.win_length, rule=shape.rule), squares, _ending(nodes)


def begin(start: Position) -> bytes:
    """A new file that holds a starting position."""
    shape = start.shape
    size = f"{shape.columns}" if shape.rows == shape.columns else f"{shape.columns}:{shape.rows}"
    root = f";FF[4]GM[4]SZ[{size}]"
    for colour, player in _PLAYERS.items():
        if points := [_point(square, shape) for square in shape.squares if start.mark_at(square) == player]:
            root += f"A{colour}[{']['.join(points)}]"
    if start != Position.empty(shape):
        root += f"PL[{_COLOURS[start.player]}]"
    return f"({root})\n".encode()


def extend(data: bytes, shape: Shape, moves: Sequence[Move], number: int = 1) -> bytes:
    """Splice moves, and the rule if that differs, into a game. sgfmill would rewrite the whole file."""
    charset = _charset(data)
    text = data.decode(charset, "surrogateescape").encode("ascii", "replace").replace(*_FIFTH_MOVES)
    start = 0
    for _ in range(number - 1):
        _, start = sgf_grammar.tokenise(text, start)
    start = next(re.compile(rb"\(\s*;").finditer(text, start)).start()
    text = text[:start] + _VALUE.sub(lambda value: b"_" * len(value[0]), text[start:])
    line = next(_MAIN_LINE.finditer(text, start))

    edits = []
    win_length = None if shape == shape.of(shape.rows, shape.columns) else shape.win_length
    if _rule(games(data)[number - 1][0]) != (shape.rule, win_length):
        words = shape.rule.title() + (f", {win_length} in a line" if win_length else "")
        edits += [(*old.span(), "") for old in _RULE.finditer(text, *line.span("root"))]
        edits.append((line.end("root"), line.end("root"), f"RU[{words.removeprefix('Freestyle, ')}]"))
    nodes = "".join(f";{_COLOURS[move.player]}[{_point(move.square, shape)}]" for move in moves)
    for first, last, new in reversed([*edits, (line.end(), line.end(), nodes)]):
        data = data[: _offset(data, charset, first)] + new.encode() + data[_offset(data, charset, last) :]
    return data


def _offset(data: bytes, charset: str, characters: int) -> int:
    """How many bytes hold so many characters. Encoding the text again need not give the same bytes."""
    decoder = getincrementaldecoder(charset)
    sizes = range(len(data) + 1)
    return bisect_left(
        sizes, characters, key=lambda size: len(decoder("surrogateescape").decode(data[:size]))
    )


def _ending(nodes: list[Node]) -> str:
    result = "".join(_text(node, "RE") for node in nodes)
    if won := re.match(r"([BW])\+(.?)", result.upper()):
        return f"{_PLAYERS[won[1]]} won{_WON_BY.get(won[2], '')}."
    return "" if result.lower() in _NO_RESULT else f"The game ended with the result {quoted(result)}."


def _charset(data: bytes) -> str:
    """The encoding that the CA property names, or UTF-8 if that is unknown or does not extend ASCII."""
    with suppress(LookupError, ValueError):
        if (named := _CHARSET.search(data)) and named[0].decode(named[1].decode()) == named[0].decode():
            return named[1].decode()
    return "utf-8"


def _check_game(root: Node) -> None:
    """Refuse other games. Go editors save five in a row as game 1, and renju programs as game 5."""
    game, rule = _text(root, "GM"), _text(root, "RU")
    if game not in ("", "1", "4", "5"):
        raise Refusal("It is a record of another game, not of five in a row.")
    has_go_board = game == "1" and _text(root, "SZ") in ("", "9", "13", "19")
    is_scored = any(_text(root, name).strip("0.") for name in ("KM", "HA")) or ".5" in _text(root, "RE")
    is_like_go = has_go_board or is_scored or rule.lower() in _GO_RULES
    if game in ("", "1") and is_like_go and not rule_mentioned(rule):
        raise Refusal("It is a record of Go, not of five in a row, which is GM[4].")


def _rule(root: Node) -> tuple[str, int | None]:
    """The rule's name, which may be that of one that is not played here, and any win length."""
    in_title = _RULE_IN_TITLE.search(_text(root, "GN"))
    text = _text(root, "RU") or (in_title[1] if in_title else "")
    win_length = _WIN_LENGTH.search(text)
    name = _WIN_LENGTH.sub("", text)
    if not name or name.lower() in _GO_RULES:  # a Go editor writes these unasked
        name = Shape.rule
    return rule_mentioned(name) or name, int(win_length[1]) if win_length else None


def _text(node: Node, name: str) -> str:
    return b",".join(node.get(name, [])).decode("utf-8", "replace").strip()


def _rectangle(value: bytes, shape: Shape) -> list[int]:
    """A point, or every point from one corner to another, as in aa:cc."""
    corners = [_square(point, shape) for point in value.decode("latin-1").split(":")]
    rows, columns = zip(*map(shape.row_and_column, corners), strict=True)
    return [
        shape.square_at(row, column)
        for row in range(min(rows), max(rows) + 1)
        for column in range(min(columns), max(columns) + 1)
    ]


def _square(point: str, shape: Shape) -> int:
    place = [ord(letter) - ord("a") for letter in point.strip().lower()]
    if not (len(place) == 2 and 0 <= place[0] < shape.columns and 0 <= place[1] < shape.rows):
        raise Refusal(f"The point {quoted(point)} is not on a {shape.rows}x{shape.columns} board.")
    return shape.square_at(place[1], place[0])


def _point(square: int, shape: Shape) -> str:
    return "".join(chr(ord("a") + number) for number in reversed(shape.row_and_column(square)))
