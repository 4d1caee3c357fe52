"""A move never writes over what may be the user's own."""

import pytest

from tests.sheet.table import Table
from xl_ttt.game.values import DATE
from xl_ttt.sheet.cells import Area, Cell
from xl_ttt.sheet.host import DefinedName

K6, K8_K16 = Area("Game", 6, 11), Area("Game", 8, 11, 9)
STATUS = Area("Game", 1, 7)


def test_the_originals_cells_stand_in_for_missing_names():
    table = Table.original(Grid="XX./OO./...")
    outcome = table.press()
    assert (table[K6], table[K8_K16][:3]) == (3, [None, None, 1])
    assert not outcome.status_is_on_sheet


@pytest.mark.parametrize(
    "cell", [Cell("my notes"), Cell(1.0, has_formula=True), Cell(DATE), Cell(True), Cell(1.5), Cell(-0.1)]
)
def test_someones_own_work_in_those_cells_is_kept(cell):
    table = Table.original()
    table.put_cell(K8_K16.cell(2, 0), cell)
    assert "K6 and K8:K16 were left alone, because K10 " in table.press().status
    assert table[K8_K16] == [None, None, cell.value, *[None] * 6]
    assert "X" in table["Grid"]


def test_an_input_in_those_cells_is_kept():
    table = Table.original()
    table.host.define("Seed", K6)
    table["Seed"] = 77
    table.press()
    assert table["Seed"] == 77


@pytest.mark.parametrize("action", ["make_move", "hint", "new_game"])
@pytest.mark.parametrize(("k6", "column"), [(105.5, 107.5), (5.0, 12.0), (None, 0.4), (5.0, None)])
def test_numbers_that_no_move_wrote_spare_all_ten_cells(action, k6, column):
    table = Table.original()
    table.host.fill(K6, [[k6]])
    table.host.fill(K8_K16, [[column]] * 9)
    status = table.press(action).status
    assert (table[K6], table[K8_K16]) == (k6, [column] * 9)
    assert status.count("K6 and K8:K16 were left alone") == (action != "new_game")


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        (DefinedName("Discounts", "Game!$K:$K"), "K6 belongs to Discounts"),
        (DefinedName("Prices", "Game!J9:K20", is_table=True), "K8:K16 belongs to the table Prices"),
    ],
)
def test_blank_cells_of_another_name_or_a_table_are_spared(name, owner):
    table = Table.original()
    table.host.defined_names.append(name)
    assert owner in table.press().status
    assert (table["Grid"], table[K6], set(table[K8_K16])) == (".../.X./...", None, {None})


def test_a_print_area_claims_nothing_and_the_games_own_results_are_replaced():
    table = Table.original()
    table.host.define("_xlnm.Print_Area", Area("Game", 1, 1, 30, 30), "Game")
    table.press()
    assert table.press(square=1).move == table[K6] != 5


def test_the_status_says_so_when_only_k6_is_left_alone():
    table = Table.original()
    table.host.define("WinRates", Area("Game", 1, 20, 9))
    table.host.fill(K6, [[99.0]])
    assert "K6 was left alone" in table.press().status
    assert (table[K6], table["WinRates"].count(None)) == (99, 0)


@pytest.mark.parametrize(
    "entries", [["Open", "Closed", "On hold"], ["Open", None, None], [None, "Done.", None]]
)
def test_a_status_that_is_the_users_list_is_kept(entries):
    table = Table.original()
    table.host.define("Status", STATUS._replace(rows=3))
    table.host.fill(STATUS, [[entry] for entry in entries])
    outcome = table.press()
    assert (table["Status"], outcome.move, outcome.status_is_on_sheet) == (entries, 5, False)
    assert '; Status (G1:G3 on "Game") was left alone, because' in outcome.status


def test_a_status_named_over_several_blank_cells_is_written_on_every_press():
    table = Table.original()
    table.host.define("Status", STATUS._replace(columns=3))
    for square in (None, 1):
        assert table.press(square=square).status == table[STATUS]


def test_a_result_never_replaces_an_input_that_its_name_overlaps():
    table = Table.original(NumSim=500)
    table.host.define("ChosenMove", table.area("NumSim"))
    table.host.define("WinRates", table.area("Grid").cell(0, 0)._replace(rows=9))
    assert "B2:B10 overlaps Grid" in table.press().status
    assert (table["NumSim"], table["Grid"].count("X")) == (500, 1)


def figures(k6, column, **values):
    table = Table.original(**values)
    table.host.fill(K6, [[k6]])
    table.host.fill(K8_K16, [[rate] for rate in column])
    return table


@pytest.mark.parametrize("board", [".../.../...", ".../.O./..."])
def test_a_square_beside_nine_fractions_is_not_enough_to_make_them_ours(board):
    discounts = [number / 10 for number in range(1, 10)]
    table = figures(5.0, discounts, Grid=board)
    table.press()
    assert (table[K6], table[K8_K16]) == (5, discounts)


@pytest.mark.parametrize(
    ("k6", "column", "board"),
    [
        (5.0, [0.07, 0.06, 0.07, 0.06, 0.08, 0.06, 0.07, 0.06, 0.07], ".../.../..."),  # the original's
        (5.0, [None, 0.4, 0.5, 0.4, 0.6, 0.4, 0.5, 0.4, 0.5], ".../.../..."),  # the board was wiped since
        (2.0, [None, 0.4, 0.5, 0.4, 0.6, 0.4, 0.5, 0.4, 0.5], "OX./.../..O"),  # a lower level's move
    ],
)
def test_the_figures_of_the_original_and_of_earlier_releases_are_replaced(k6, column, board):
    table = figures(k6, column, Grid=board)
    assert not table.press().notes
    assert table[K8_K16] != column


def test_the_original_may_go_on_playing_between_our_moves():
    table = Table.original()
    table.press()
    table["Grid"] = "O../.X./O.X"
    table.host.fill(K6, [[9.0]])
    table.host.fill(K8_K16, [[share] for share in (0, 0.07, 0.08, 0.07, 0, 0.07, 0.08, 0.07, 0.09)])
    assert table.press().move == table[K6] == 4


def test_ttt_status_takes_the_place_of_the_users_own_and_false_hides_a_name():
    table = Table.original()
    for column, name in enumerate(("Status", "ttt_Status", "Level"), 7):
        table.host.define(name, Area("Game", 1, column))
    table.host.fill(STATUS, [["Approved", None, "Senior"]])
    table.host.defined_names.append(DefinedName("ttt_Level", "=FALSE", "Game"))
    assert table.press().status == table["ttt_Status"] == "X played square 5; it is your turn, as O."
    assert table[STATUS] == "Approved"


def test_a_sheet_that_we_laid_out_needs_no_record():
    assert Table.ours().press().record is None
