"""What the VBA of an earlier release cannot do. Only a later one sends a line with its revision."""

from contextlib import suppress

from xl_ttt.cells.host import Host
from xl_ttt.game.settings import RULE
from xl_ttt.rules import Refusal, Shape
from xl_ttt.sheet.actions import GAME, action_for, scope_for
from xl_ttt.sheet.inputs import read_setting
from xl_ttt.sheet.outcome import Press

REVISION = "revision"


def with_note_on_rule(press: Press, host: Host) -> Press:
    """The earlier VBA does not send GameRule with a formula, so only a button can say that it is lost."""
    with suppress(Refusal):  # the action reports it
        if action_for(press).panel == GAME and read_setting(scope_for(press, host), RULE) not in (
            None,
            Shape.rule,
        ):
            return press._replace(
                note=f'formulas ignore {RULE.name} until "xl-ttt play" upgrades this workbook'
            )
    return press
