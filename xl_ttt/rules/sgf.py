"""Reading the Smart Game Format, FF[4], in which five in a row is game 4: https://www.red-bean.com/sgf/

A point is two letters, its column and then its row, from aa at the top left. Black is X. No library parses
it here, since the page and xlwings Lite have only the standard one, and `move` needs each part's place.
"""

import re
from typing import NamedTuple

from xl_ttt.rules.marks import EMPTY
from xl_ttt.rules.notation import Record
from xl_ttt.rules.refusal import Refusal, quoted
from xl_ttt.rules.rule_names import rule_mentioned, rule_to_play
from xl_ttt.rules.shape import Shape
from xl_ttt.rules.variants import shape_of

Node = dict[str, list[str]]

PLAYERS = {"B": "X", "W": "O"}
_SET_UP = {"AB": "X", "AW": "O", "AE": EMPTY}
_WIN_LENGTH = re.compile(r"(?:^|, )(\d{1,2}) in a line$")  # RU is free text, and we put this there
_RULE_IN_TITLE = re.compile(r" : (\w+) rule$")  # where the ORC renju server gives it
_GO_RULES = ("japanese", "chinese", "korean", "aga", "nz", "goe", "ing", "tromp-taylor")
_SWALLOWED_MOVE = re.compile(r";\s*[BW]\s*\[[a-z]{2}\Z")
_MOST_PARTS = 300_000  # about a second's reading
_NO_MOVES = ("", "pass", "resign")
_NO_RESULT = ("", "?", "*", "unknown", "void")
_WON_BY = {"R": " by resignation", "T": " on time", "F": " by forfeit"}
_START = re.compile(r"\(\s*;")
_VALUE = re.compile(r"\[([^\\\]]*(?:\\.[^\\\]]*)*)\]", re.DOTALL)
_TOKEN = re.compile(rf"\s*(?P<token>[;()]|(?P<name>\w+)(?:\s*{_VALUE.pattern})+)", re.DOTALL)


class MainLine(NamedTuple):
    """The nodes of a game's main line, and where the game's parts are in the text."""

    nodes: list[Node]
    start: int
    root_end: int
    line_end: int
    end: int
    rule_spans: list[tuple[int, int]]


def is_in(text: str) -> bool:
    return bool(re.search(r"\(\s*;\s*\w+\s*\[", text))


def games(text: str) -> list[MainLine]:
    """Each game in the text. Notes may come before, between and after them."""
    if sum(map(text.count, ";[(\\")) > _MOST_PARTS:
        raise Refusal(f"It has over {_MOST_PARTS:,} nodes and properties, so save the one game by itself.")
    found = [_main_line(text, _START.search(text))]
    while opening := _START.search(text, found[-1].end):
        found.append(_main_line(text, opening))
    return found


def _main_line(text: str, opening: re.Match[str] | None) -> MainLine:
    nodes: list[Node] = [{}]
    rule_spans: list[tuple[int, int]] = []
    depth, root_end, line_end, token = 1, 0, 0, opening
    while opening and token and (token := _TOKEN.match(text, token.end())):
        sign, place = token["token"], token.start("token")
        if not token["name"]:
            depth += {"(": 1, ";": 0, ")": -1}[sign]
            root_end, line_end = root_end or place, line_end or (place if sign == ")" else 0)
            if not depth:
                return MainLine(nodes, opening.start(), root_end, line_end, token.end(), rule_spans)
            if sign == ";" and not line_end:
                nodes.append({})
        elif not line_end:
            name = re.sub("[a-z]", "", token["name"]) or token["name"].upper()  # FF[3] wrote GM as GaMe
            nodes[-1].setdefault(name, []).extend(_VALUE.findall(sign))
            if name == "RU" and not root_end:
                rule_spans.append(token.span("token"))
    raise Refusal("It is not an SGF game, or it is cut short.")


def read(game: MainLine, rule: str | None) -> Record:
    nodes = game.nodes
    if any(_SWALLOWED_MOVE.search(value) for node in nodes for values in node.values() for value in values):
        raise Refusal("A comment runs into the next move, so name the file's encoding in it, as in CA[Big5].")
    if _text(nodes[0], "GM") not in ("", "1", "4", "5"):  # renju programs write 5
        raise Refusal("It is a record of another game, not of five in a row.")
    own, win_length = rule_of(game)
    if own == "Go" and rule is None:
        raise Refusal("It is a record of Go, not of five in a row, which is GM[4]: --rule reads it anyway.")
    columns, _, rows = (_text(nodes[0], "SZ") or "15").partition(":")
    shape = shape_of(f"{rows}x{columns}" if rows else columns, win_length, rule_to_play(own, rule))
    marks, first = [EMPTY] * shape.size, None
    moves: list[tuple[str, str]] = []
    for node in nodes:
        for name in sorted(node.keys() & _SET_UP):
            if moves:
                raise Refusal(f"It sets up stones after move {len(moves)}, which no game could do.")
            for square in (square for value in node[name] for square in _rectangle(value, shape)):
                marks[square - 1] = _SET_UP[name]
        if not moves:
            first = PLAYERS.get(_text(node, "PL").upper(), first)
        moves += [(PLAYERS[colour], _text(node, colour).lower()) for colour in sorted(node.keys() & PLAYERS)]

    no_moves, left_out = _NO_MOVES + ("tt",) * (max(shape.rows, shape.columns) < 20), ""
    while moves and moves[-1][1] in no_moves:
        last = "a resignation" if moves.pop()[1] == "resign" else "a pass"
        left_out = f"The game ends in {last} at move {len(moves) + 1}, which was left out."
    for number, (player, point) in enumerate(moves):
        if number and player == moves[number - 1][0]:
            raise Refusal(f"Move {number + 1} is out of turn.")
        if point in no_moves:
            raise Refusal(f"Move {number + 1} is a pass, which this game does not have.")
    squares = [_square(point, shape) for _, point in moves]
    return Record(shape, squares, "".join(marks), moves[0][0] if moves else first, _result(nodes), left_out)


def rule_of(game: MainLine) -> tuple[str, int | None]:
    """The rule's name, which may be that of one that is not played here, and any win length."""
    root = game.nodes[0]
    in_title = _RULE_IN_TITLE.search(_text(root, "GN"))
    text = _text(root, "RU") or (in_title[1] if in_title else "")
    win_length = _WIN_LENGTH.search(text)
    name = _WIN_LENGTH.sub("", text)
    if not name or name.lower() in _GO_RULES:  # a Go editor writes these unasked
        name = "Go" if _is_go(root) else Shape.rule
    return rule_mentioned(name) or name, int(win_length[1]) if win_length else None


def _is_go(root: Node) -> bool:
    """Go is game 1, which is also SGF's default. But Go editors save five in a row as game 1 too."""
    game, has_go_board = _text(root, "GM"), _text(root, "SZ") in ("", "9", "13", "19")
    is_scored = any(_text(root, name).strip("0.") for name in ("KM", "HA")) or ".5" in _text(root, "RE")
    return game in ("", "1") and (has_go_board or is_scored or _text(root, "RU").lower() in _GO_RULES)


def _result(nodes: list[Node]) -> str:
    result = "".join(_text(node, "RE") for node in nodes)
    if won := re.match(r"([BW])\+(.?)", result.upper()):
        return f"{PLAYERS[won[1]]} won{_WON_BY.get(won[2], '')}."
    return "" if result.lower() in _NO_RESULT else f"The game ended with the result {quoted(result)}."


def _text(node: Node, name: str) -> str:
    return ",".join(node.get(name, [])).strip()


def _rectangle(value: str, shape: Shape) -> list[int]:
    """A point, or every point from one corner to another, as in aa:cc."""
    corners = [_square(point, shape) for point in value.split(":")]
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
