"""Worksheet functions over the bridge."""

from collections.abc import Sequence
from itertools import chain

from xl_ttt.hosts.bridge.request import Call, Message
from xl_ttt.hosts.bridge.wire import GAME_LINE, as_board, block_fields, escaped, field_of, read_area
from xl_ttt.rules import TIC_TAC_TOE, Refusal, quoted
from xl_ttt.sheet.cells import Area, Write
from xl_ttt.sheet.functions import FUNCTIONS, answer
from xl_ttt.sheet.outcome import Outcome

_MOST_AHEAD = 4


def value_line(call: Call) -> list[str]:
    """A function's result. FALSE stands for a refusal, and VBA makes it #VALUE!."""
    if not _is_known(call):
        raise Refusal(
            f"This version of xl_ttt has no function {quoted(call.name)} "
            f"that takes {len(call.arguments)} arguments: upgrade it."
        )
    board, *options = call.arguments
    try:
        rows = answer(call.name, as_board(board), *options)
    except Refusal:
        rows = [[False]]
    return ["value", *block_fields(rows)]


def answers_ahead(message: Message, outcome: Outcome, grid: Area | None) -> list[list[str]]:
    """The formulas that watch the board, answered as they will be asked once the turn is written.

    That saves a second start of Python. On a larger board a search for nothing would cost more.
    """
    if grid is None or grid.rows * grid.columns != TIC_TAC_TOE.size:
        return []
    marks = [[cell.value for cell in row] for row in message.snapshot.read(grid)]
    watching = [
        call
        for call in message.recent
        if _is_known(call) and (call.arguments[0] == marks or _is_of_game(call, grid.sheet))
    ]
    if not watching:
        return []
    before = watching[-1].spelt[0]
    after = _after(watching[-1], grid, outcome.writes)
    calls = {
        (call.name, *after, *chain(*call.spelt[1:])) for call in watching if call.spelt[0] == before != after
    }
    return [
        line
        for call in sorted(calls)[:_MOST_AHEAD]
        for line in (["call", *call], value_line(Call(list(call))))
    ]


def _after(call: Call, grid: Area, writes: Sequence[Write]) -> list[str]:
    """The fields of a call's board, with the writes applied and all else as VBA spelt it."""
    written = {
        cell: field_of(value)
        for write in writes
        for cell, value in zip(write.area.cells(), chain(*write.values), strict=True)
    }

    def rewritten(area: Area, fields: list[str]) -> list[str]:
        return [written.get(cell, field) for cell, field in zip(area.cells(), fields, strict=False)]

    if not _is_of_game(call, grid.sheet):  # the VBA of older workbooks sends only the marks
        return call.spelt[0][:2] + rewritten(grid, call.spelt[0][2:])
    lines = [line.split("\t") for line in str(call.arguments[0][0][0]).split("\n")]
    for line in lines:
        if line[0] == "cells":
            line[6:] = rewritten(read_area(line[1:6]), line[6:])
    return block_fields([["\n".join(map("\t".join, lines))]])


def _is_of_game(call: Call, sheet: str) -> bool:
    return str(call.arguments[0][0][0]).startswith(f"{GAME_LINE}\t{escaped(sheet)}\n")


def _is_known(call: Call) -> bool:
    return call.name in FUNCTIONS and 0 <= len(call.arguments) - 1 <= len(FUNCTIONS[call.name].options)
