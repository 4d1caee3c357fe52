import pytest

from tests.sheet.table import Table
from tests.sheet.test_memory import lost_game
from xl_ttt.rules import Shape, shape_of
from xl_ttt.sheet.carry_over import carry_over
from xl_ttt.sheet.cells import Area

KEPT = ("ttt_MoveLog", "ttt_Score", "ttt_ScoredAs", "ttt_Review", "ttt_RatesByMove", "ttt_Mistakes")


def presses(table, *actions):
    return [table.press(action) for action in actions][-1]


def kept(table):
    return [table[name] for name in KEPT]


def test_a_game_is_stepped_through_with_its_moves_numbered_and_nothing_is_lost():
    table = lost_game()
    before = kept(table)
    table.press("back")
    assert table["Grid"] == "OOX/OX./..."
    assert table["ttt_HeatMap"] == ["#1", "#3", "#4", "#5", "#2", *[None] * 4]
    assert " ".join(table["ttt_FiguresFor"].split()).endswith("4. square 3 5. square 4")
    assert table["Status"] == "Move 5 of 6: O played square 4; press Make Move to go on from here."
    assert presses(table, *["back"] * 7).status.startswith("Before move 1 of 6")
    assert (table["Grid"], kept(table)) == (".../.../...", before)
    assert presses(table, *["forward"] * 8).status == "Move 6 of 6: X played square 7; X wins."
    assert (table["Grid"], kept(table)) == ("OOX/OX./X..", before)
    table.press()
    assert (table["Grid"], kept(table), table["ttt_Shown"]) == ("OOX/OX./X..", before, None)


@pytest.mark.parametrize("action", ["hint", "undo", "make_move"])
def test_no_other_button_costs_the_rest_of_the_game(action):
    table = lost_game()
    before = kept(table)
    presses(table, "back", "back", action, *["forward"] * 3)
    assert (table["Grid"], kept(table)) == ("OOX/OX./X..", before)


def test_a_mistake_is_shown_with_the_better_move_and_the_new_ending_replaces_the_old_in_the_score():
    table = lost_game()
    assert "O played square 4 next, but square 7 was better" in table.press("mistake").status
    assert table["Grid"] == "OOX/.X./..."
    assert table["ttt_FiguresFor"].startswith("Win rates for O, at move 5")
    label, rate, dark = table.rows("ttt_Bars")[0]
    assert (label, dark) == ("square 7, draws", rate)
    assert ["played square 4, loses in 1", 0, None] in table.rows("ttt_Bars")
    assert (table["WinRates"][3], table["ChosenMove"]) == (0, None)
    assert table["ttt_Highlights"][2:7] == ["last", "mistake", None, None, "hint"]
    table.press(square=7)
    assert (table["Grid"], table["ttt_Mistakes"][0]) == ("OOX/XX./O..", None)
    while not table.press(square=table.press("hint").analysis.move).position.finished:
        pass
    assert table["ttt_Score"] == [0, 0, 1]


@pytest.mark.parametrize(("steps", "games"), [(5, 1), (6, 2)])
def test_only_playing_on_from_the_empty_board_makes_it_another_game(steps, games):
    table = lost_game()
    presses(table, *["back"] * steps)
    table["Computer"] = "Both"
    while not table.press().position.finished:
        pass
    assert sum(table["ttt_Score"]) == games


def test_an_unfinished_game_is_reviewed_on_request_and_its_mistakes_come_round_in_turn():
    table = Table.ours(Computer="Both")
    for square in (5, 2, 8, 1):  # O errs, X lets the win go, and O errs again
        table["Grid"] = table.press("hint").position.play(square).text
    shown = [presses(table, "mistake") and table["ttt_Shown"] for _ in range(4)]
    numbers = [row[0] - 1 for row in table.rows("ttt_Mistakes") if row[0]]
    assert len(numbers) > 1
    assert shown == (numbers * 2)[:4]


def test_a_game_with_no_mistake_says_so():
    table = Table.ours()
    table.press(square=5)
    assert table.press("mistake").status == "The review names no mistake in this game."


def test_a_mark_that_is_typed_while_looking_back_is_neither_lost_nor_allowed_to_cut_the_game_short():
    table = lost_game()
    before = kept(table)
    presses(table, "back", "back")
    table.host.fill(table.area("Grid").cell(2, 0), [["o"]])
    assert "has changed since you stepped back" in table.press("forward").status
    assert kept(table) == before
    table.press()
    assert table["Grid"] == "OOX/XX./o.."


def test_marks_that_were_set_up_stay_and_have_no_numbers():
    table = Table.ours(Grid="X../.O./...")
    assert table.press("back").status == "There is no move to step through yet."
    table.press(square=9)
    presses(table, *["back"] * 3, "forward")
    assert table["ttt_HeatMap"][::4] == ["X", "O", "#3"]


def test_a_double_click_on_a_counter_drops_another_even_while_stepping():
    table = Table.ours(shape_of(rule="gravity"), NumSim=20)
    table.press(square="1")
    assert presses(table, "back", "forward", "back").status.startswith("Move 1 of 2: O played column 1")
    assert table["Grid"].endswith("/O......")
    table.press("forward")
    assert table.press(square=table.area("Grid").cell(5, 0)).status.startswith("You played column 1")


def test_the_whole_game_is_carried_over_from_the_middle_of_it():
    table = lost_game()
    whole = carry_over(table.host)
    presses(table, "back", "back")
    assert carry_over(table.host) == whole


def test_a_sheet_without_the_names_goes_without_stepping():
    table = Table.original(NumSim=50)
    table.host.define("ttt_MoveLog", Area("Game", 20, 1, 9, 3))
    table.press(square=1)
    assert "only with Undo" in table.press("back").status


def test_a_host_that_can_wait_shows_the_win_before_the_review_and_gets_it_only_once():
    table = Table.ours(Shape.of(4, 4), Grid="OOO./XXX./..../....", NumSim=20)
    first = table.press(square=4, defers_review=True)
    assert (first.unfinished, first.status) == (True, "You played d4. You win; reviewing the game.")
    assert table["ttt_Review"].startswith("Reviewing")
    second = table.press()
    assert (second.unfinished, second.status, table["ttt_Score"]) == (
        False,
        "O played d4. You win.",
        [0, 1, 0],
    )
    assert not table["ttt_Review"].startswith("Reviewing")
    assert not table.press(defers_review=True).unfinished


def test_a_host_is_told_how_far_the_review_has_got():
    table, told = Table.ours(Shape.of(4, 4), NumSim=20), []
    for _ in range(2):
        table.press(square=table["Grid"].replace("/", "").index(".") + 1)
    table.press("mistake", reviewing=lambda done, total: told.append(done / total))
    assert 0 < max(told) <= 1


def test_a_double_click_on_a_mark_goes_to_its_move_only_while_stepping():
    table = lost_game()
    middle = table.area("Grid").cell(1, 1)
    assert table.press(square=middle).status == "X wins."
    table.press("forward")
    assert table.press(square=middle).status.startswith("Move 2 of 6")


def test_a_board_that_was_saved_with_numbered_marks_gets_plain_ones_at_the_next_press():
    table = lost_game()
    table.press("back")
    table.host.fill(table.area("Grid"), [["O₁", "O₃", "X₄"], ["O₅", "X₂", None]])
    assert table.press("back").status.startswith("Before move 5 of 6")
    assert table["Grid"] == "OOX/.X./..."
