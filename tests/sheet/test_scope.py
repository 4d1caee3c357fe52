"""Which game a name belongs to, and how the settings are found."""

import pytest

from xl_ttt.game.computer import Computer
from xl_ttt.rules import Refusal
from xl_ttt.sheet.cells import Area
from xl_ttt.sheet.host import DefinedName, Snapshot
from xl_ttt.sheet.inputs import read_computer
from xl_ttt.sheet.scope import Scope

FIRST = ("Grid", "Game!B2:D4")
COPY = ("GRID", "Copy!B2:D4", "Copy")


def host_with(*names):
    host = Snapshot()
    host.defined_names = [DefinedName(*name) for name in names]
    return host


@pytest.mark.parametrize(
    ("names", "calling_sheet", "played_on"),
    [
        ([FIRST, COPY], "copy", "Copy"),
        ([FIRST, COPY], "Game", "Game"),
        ([FIRST, COPY], "Notes", "Game"),
        ([COPY], None, "Copy"),
        ([COPY], "Notes", "Copy"),
        ([FIRST, ("Grid", "#REF!", "Old")], None, "Game"),
        ([("Grid", "#REF!"), COPY], None, "Copy"),
        ([FIRST, ("Grid", "Game!B2:D4", "Notes")], None, "Game"),
    ],
)
def test_finds_the_board_that_was_meant(names, calling_sheet, played_on):
    assert Scope(host_with(*names), calling_sheet).area("Grid").sheet == played_on


def test_a_sheets_own_broken_name_is_not_passed_over():
    with pytest.raises(Refusal, match="#REF!"):
        Scope(host_with(FIRST, ("Grid", "#REF!", "Old")), "Old").area("Grid")


def test_a_button_on_a_third_sheet_does_not_pick_between_two_games():
    with pytest.raises(Refusal, match="go to the one that you mean"):
        Scope(host_with(("Grid", "Game!B2:D4", "Game"), COPY), "Notes")


def test_a_copy_shares_settings_but_never_writes_on_the_first_game():
    host = host_with(FIRST, COPY, ("NumSim", "Game!K4"), ("Status", "Game!B6"), ("WinRates", "Notes!A1:A9"))
    book = Scope(host, "Copy")
    assert book.area("NumSim") == Area("Game", 4, 11)
    assert book.area("Status") is None
    assert book.area("WinRates").sheet == "Notes"


def test_a_setting_may_be_a_constant():
    host = host_with(FIRST, ("numsim", "=500"), ("Computer", '="both"'), ("Level", '=""'), ("Seed", "=0"))
    assert read_computer(Scope(host)) == Computer(side="Both", simulations=500, seed=0)


@pytest.mark.parametrize(
    ("refers_to", "cause"),
    [("=0", "NumSim holds 0"), ("Game!A1:A2", "one cell"), ("Game!A:A", "one cell"), ("Game!#REF!", "#REF!")],
)
def test_refuses_a_setting_that_is_not_one_good_value(refers_to, cause):
    with pytest.raises(Refusal, match=cause):
        read_computer(Scope(host_with(FIRST, ("NumSim", refers_to))))


def test_a_setting_may_be_a_merged_cell():
    host = host_with(FIRST, ("NumSim", "Game!K4:L4"))
    host.merged.append(Area("Game", 4, 11, 1, 2))
    host.fill(Area("Game", 4, 11), [[250.0]])
    assert read_computer(Scope(host)).simulations == 250
