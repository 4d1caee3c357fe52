"""A worksheet for xlwings Lite, whose buttons are shapes and whose functions are an add-in's."""

import re
from functools import cached_property

from xlsxwriter.format import Format

from xl_ttt.builder.lite.addin import FUNCTION_PREFIX
from xl_ttt.builder.lite.main import OFFERED, PROBE, Button
from xl_ttt.builder.page import Evaluate, Page, Place
from xl_ttt.builder.parts import NO_RESULT
from xl_ttt.builder.styles import Style
from xl_ttt.game.settings import RULE
from xl_ttt.game.values import Value
from xl_ttt.sheet.actions import ACTIONS
from xl_ttt.sheet.cells import Area, Plain

HOW_TO_START = (
    "To play:  1. In Home > Add-ins, search for xlwings and add Lite.\n"
    "2. Click it on the Home tab.  3. Trust this workbook."
)
TURN = "Turn"

# Lite tells a function its arguments' values but not their addresses, so Grid is a range like any other.
_PLAIN_CALL, FULL_CALL = "BESTMOVE(Grid)", f"BESTMOVE(Grid,NumSim,{TURN},WinLength,,Seed,,{RULE.name})"
_CALL = re.compile(rf"\b(?:{'|'.join([*OFFERED, PROBE])})\(")


class LitePage(Page):
    _is_off = "IFERROR($A$1<>TRUE,TRUE)"
    _how_to_start = HOW_TO_START
    how_to_play = (
        "Type your mark in a {}, press Enter, then Make Move. No reply? Click xlwings Lite on the Home tab."
    )

    @cached_property
    def buttons(self) -> list[Button]:
        return []

    def _link(self, action: str) -> dict[str, str]:
        """Its cell is hidden, so the arrow keys skip it. The next stays free, as Lite may step there."""
        button = Button(action, self.title, f"A{3 + 2 * ACTIONS[action].number}")
        self.buttons.append(button)
        self.worksheet.set_column(0, 0, 2, None, {"hidden": True})
        return {"url": f"internal:{button.link}", "tip": ACTIONS[action].caption}

    def notice(self, place: Place, text: str) -> None:
        """The probe has a hidden cell, as a dynamic array cannot be in a merged one.

        Given NOW, it would be #BUSY! after every entry. So it may be stale, as `how_to_play` allows.
        """
        self.formula("A1", f"={PROBE}()", lambda: NO_RESULT)
        super().notice(place, text)

    def put(self, place: Place, value: Plain, style: Style | None = None) -> Area:
        return super().put(place, "=BESTMOVE(Grid,…)" if value == f"={_PLAIN_CALL}" else value, style)

    def formula(self, place: Place, formula: str, evaluate: Evaluate, style: Style | None = None) -> None:
        """A function's result is not saved, since nothing keeps it true until the add-in is open."""
        if _CALL.search(formula):
            formula = formula.replace(_PLAIN_CALL, FULL_CALL)
            if not formula.startswith("=IFERROR("):
                formula = f'=IFERROR({formula[1:]},"{NO_RESULT}")'
        super().formula(place, formula, (lambda: NO_RESULT) if _CALL.search(formula) else evaluate, style)

    def _write_formula(self, area: Area, formula: str, look: Format, result: Value) -> None:
        stored, calls = _CALL.subn(rf"{FUNCTION_PREFIX}\g<0>", formula)
        if calls:
            self.worksheet.write_dynamic_array_formula(area.address, stored, look, result)
        else:
            super()._write_formula(area, formula, look, result)
