"""`xl-ttt add` on boards as other people keep them: their marks, their game and their handlers."""

from pathlib import Path

import pytest

from tests.builder.editing.own_books import write_original
from tests.hosts.books import THIRD_RELEASE, write_book
from tests.hosts.file.books import write_cells
from tests.hosts.named import read
from xl_ttt.hosts.file import open_workbook, play_in_file, read_saved_game
from xl_ttt.rules import shape_of
from xl_ttt.sheet.cells import Area, Write
from xl_ttt.sheet.functions import answer
from xl_ttt.sheet.scope import Scope

pytestmark = [pytest.mark.usefixtures("pretend"), pytest.mark.filterwarnings("ignore:.*not supported")]

MINE, OUT = Path("mine.xlsx"), Path("mine.xlsm")
SMALL = ["--grid", "B2:D4"]


def write_mine(*rows, names=None):
    def change(workbook, sheet):
        workbook.define_name("NumSim", "=200")
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 1, [None if value == "." else value for value in row])

    return write_book(MINE, names=names or {}, change=change)


@pytest.mark.parametrize(
    ("typed", "grid", "reply"),
    [
        ("o", "B2:D4", "x"),
        ("x ", "B2:D4", "o"),
        ("●", "B2:D4", "○"),
        ("○", "B2:D4", "×"),
        ("○", "B2:P16", "●"),
        ("✗", "B2:D4", "○"),
        ("❌", "B2:D4", "⭕"),
        ("Х", "B2:D4", "О"),
    ],
)
def test_a_mark_is_answered_by_its_partner(xl_ttt, typed, grid, reply):
    xl_ttt("add", write_mine([typed]), "--grid", grid)
    play_in_file(OUT)
    assert set(read(OUT, "Grid")) == {typed, reply, None}


def test_a_board_that_was_saved_after_the_computers_opening_goes_on(xl_ttt):
    xl_ttt("add", write_mine("o"), *SMALL)
    write_cells(OUT, [Write(Area("Game", 3, 3), [["x"]])])
    assert play_in_file(OUT).status.startswith("O played")


def test_on_equal_marks_the_first_side_is_to_move_and_its_next_mark_falls_and_is_taken_back(xl_ttt):
    xl_ttt("add", write_mine(*["...."] * 3, "YR.."), "--grid", "B2:F5", "--rule", "gravity", "--marks", "R,Y")
    before = read(OUT, "Grid")
    assert play_in_file(OUT, action="hint").status.startswith("Hint for X")
    assert play_in_file(OUT, action="answer", square=Area("Game", 5, 3)).move is None
    write_cells(OUT, [Write(Area("Game", 2, 6), [["R"]])])
    assert play_in_file(OUT).position.rows[-1][-1] == "X"
    play_in_file(OUT, action="undo")
    assert read(OUT, "Grid") == before


def test_add_says_that_it_cannot_play_on_formulas(xl_ttt):
    write_book(MINE, change=lambda _, sheet: sheet.write_formula("B2", '="."', None, "."))
    assert "cannot play where B2:D4 has one" in xl_ttt("add", MINE).text


def test_each_side_is_written_as_the_board_spells_it_even_with_no_log():
    play_in_file(write_mine("✗✗_", "oo_", "___", names={"Grid": "B2:D4"}))
    assert "".join(read(MINE, "Grid")) == "✗✗✗oo____"


def test_the_spelling_outlasts_a_full_board_and_an_empty_one(xl_ttt):
    xl_ttt("add", write_mine("xox", "xoo", "ox-"), *SMALL)
    assert play_in_file(OUT).position.finished
    play_in_file(OUT, action="undo")
    assert read(OUT, "D4") == ["-"]
    play_in_file(OUT)
    play_in_file(OUT, action="new_game")
    play_in_file(OUT, square=1)
    assert "".join(read(OUT, "Grid")) == "o---x----"


@pytest.mark.parametrize(
    ("marks", "first", "second", "empty"),
    [
        ("R,Y", "R", "Y", None),
        (" 1, −1 ", 1, -1, None),
        ("1,2,0", 1, 2, 0),
        ("●，○，┼", "●", "○", "┼"),
        ("O,X", "O", "X", None),
        ("◎,○", "◎", "○", None),
        ("+,=A1,", "+", "=A1", None),
    ],
)
def test_marks_that_are_given_are_read_and_written(xl_ttt, marks, first, second, empty):
    xl_ttt("add", write_mine([first, empty, empty], *[[empty] * 3] * 2), *SMALL, "--marks", marks)
    play_in_file(OUT)
    assert read(OUT, "Grid") == [first, *[empty] * 3, second, *[empty] * 4]
    assert read(OUT, "Status", "Game") == [f"{second} played square 5; it is your turn, as {first}."]
    assert f"put {first} in an empty square" in xl_ttt("move", OUT).refusal
    with open_workbook(OUT) as host:
        assert answer("GAMESTATUS", Scope(host, "Game")) == [["X to move"]]
    for action in ("undo", "new_game"):
        play_in_file(OUT, action=action)
        assert read(OUT, "Grid") == [empty] * 9
        play_in_file(OUT, square=1)


def test_undo_takes_back_new_game_in_the_owners_marks(xl_ttt):
    xl_ttt("add", write_mine("R"), *SMALL, "--marks", "R,Y")
    play_in_file(OUT)
    played = read(OUT, "Grid")
    play_in_file(OUT, action="new_game")
    assert play_in_file(OUT, action="undo").status == "Took back New Game; it is your turn, as X."
    assert read(OUT, "Grid") == played


def test_given_marks_may_be_typed_loosely_and_any_other_is_named(xl_ttt):
    xl_ttt("add", write_mine(["red "]), *SMALL, "--marks", "Red,Yellow", "--computer", "yellow")
    assert play_in_file(OUT).position.text == "X../.O./..."
    write_cells(OUT, [Write(Area("Game", 2, 3), [["X"]])])
    assert 'C2 holds "X", but a square must be "Red", "Yellow" or empty' in xl_ttt("move", OUT).refusal


def test_a_side_that_is_kept_on_the_hidden_sheet_is_changed_with_add(xl_ttt):
    xl_ttt("add", write_mine("X.."), *SMALL, "--computer", "X")
    assert "run xl-ttt add with --computer O" in xl_ttt("move", OUT).refusal


def test_a_number_may_be_text(xl_ttt):
    said = xl_ttt("add", write_mine(["1", "−1", " 0"]), *SMALL, "--marks", "1,-1,0").text
    assert "  X O .\n" in said


def test_add_prints_the_game_and_a_second_add_changes_only_what_it_is_told(xl_ttt):
    write_mine(*["...."] * 3, "YR..")
    said = xl_ttt(
        "add", MINE, "--grid", "B2:F5", "--rule", "Gravity", "--computer", "O", "--marks", "R,Y"
    ).text
    assert "is 4x5 gravity, and 4 in a line wins.\nThe computer plays Y.\n" in said
    assert 'with X for "R" and O for "Y":\n' + "  . . . . .\n" * 3 + "  O X . . .\n" in said
    assert play_in_file(OUT).move in (11, 12, 18, 19, 20)

    said = xl_ttt("add", OUT, "--grid", "B2:F5", "--win-length", 3, "--computer", "", "-o", "again.xlsm").text
    assert "takes the side that is to move" in said
    again = read_saved_game(Path("again.xlsm"))
    assert (again.position.shape, again.humans_turn) == (shape_of("4x5", 3, "gravity"), True)
    with open_workbook("again.xlsm") as host:
        assert host.sheet_names == ["Game", "xlwings.conf", "xl_ttt"]


def test_an_option_goes_into_the_cell_that_the_game_follows_but_not_into_the_users_own(xl_ttt):
    write_mine("...", "...", "...", ["X", "Company policy"], names={"Computer": "B5", "GameRule": "C5"})
    xl_ttt("add", MINE, *SMALL, "--computer", "O", "--rule", "gravity")
    assert read(OUT, "B5:C5") == ["O", "Company policy"]
    assert read_saved_game(OUT).position.rule == "gravity"


@pytest.mark.parametrize(
    ("rows", "arguments", "said"),
    [
        ([], ["--grid", "B2:H7"], "probably --rule gravity"),
        (["X"], ["--grid", "B2:H7"], "probably --win-length 4"),
        ([], ["--grid", "B2:K11"], "probably --win-length 5"),
        (["X.X", "...", "O.O"], ["--grid", "B2:F6"], "unless it is 3x3 with gaps"),
        (["R"], SMALL, "add with --marks"),
        ([[0]], SMALL, "add with --marks"),
        ([], [*SMALL, "--marks", "R"], "as in R,Y"),
        ([], [*SMALL, "--marks", "R,R"], "all different"),
        ([], [*SMALL, "--marks", ",Y"], "as in R,Y"),
        ([], [*SMALL, "--rule", "chess"], "freestyle, standard, renju or gravity"),
        ([], [*SMALL, "--rule", "renju"], "Renju is five in a row"),
        ([], [*SMALL, "--win-length", "4"], "--win-length holds 4"),
        ([], [*SMALL, "--computer", "me"], "X, O or Both"),
        ([], ["--rule", "gravity"], "add --grid"),
    ],
)
def test_a_game_that_is_unknown_or_cannot_be_is_refused(xl_ttt, rows, arguments, said):
    assert said in xl_ttt("add", write_mine(*rows), *arguments).refusal
    assert not OUT.exists()


def test_the_workbooks_own_setting_says_which_game_it_is(xl_ttt):
    write_mine([None] * 9 + [4], names={"WinLength": "K2"})
    assert "6x7 freestyle, and 4 in a line" in xl_ttt("add", MINE, "--grid", "B2:H7").text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["--computer", "O"], "Say with --sheet"), (["--sheet", "Game", "--marks", "R,Y"], "draws its own")],
)
def test_our_own_workbook_keeps_its_marks_and_its_other_games(xl_ttt, arguments, said):
    assert said in xl_ttt("add", THIRD_RELEASE, "-o", OUT, *arguments).refusal


@pytest.mark.parametrize(
    ("event", "body", "said"),
    [
        ("SelectionChange", 'Target.Value = "X"', "a click"),
        ("Change", "Reply", "a change"),
        ("Change", "' nothing yet", None),
        ("Change", "TttMacros.AnswerMove Target", None),
    ],
)
def test_a_handler_of_the_users_own_is_given_its_line(xl_ttt, event, body, said):
    write_original(OUT, behind=f"Private Sub Worksheet_{event}(ByVal Target As Range)\n    {body}\nEnd Sub\n")
    text = xl_ttt("add", OUT).text
    assert (
        ("TttMacros.AnswerMove Target" in text) == (f"_{event} already acts on {said}" in text) == bool(said)
    )


def test_a_second_game_neither_changes_the_first_ones_settings_nor_is_known_by_them(xl_ttt):
    def change(workbook, sheet):
        sheet.write_column("H1", ["freestyle", "X"])
        workbook.add_worksheet("Four")

    write_book(MINE, names={"Grid": "B2:D4", "GameRule": "H1", "Computer": "H2"}, change=change)
    assert "--rule gravity" in xl_ttt("add", MINE, "--grid", "Four!B2:H7").refusal
    xl_ttt("add", MINE, "--grid", "Four!B2:H7", "--rule", "gravity", "--computer", "O")
    assert read(OUT, "H1:H2") == ["freestyle", "X"]
    assert read_saved_game(OUT, "Four").position.shape == shape_of("6x7", rule="gravity")


@pytest.mark.parametrize("empty", [None, " "])
def test_a_space_is_the_empty_square_only_where_it_filled_the_board(xl_ttt, empty):
    xl_ttt("add", write_mine(*[[empty] * 3] * 3), *SMALL)
    write_cells(OUT, [Write(Area("Game", 2, 2, 3, 3), [list("XOX"), list("XOO"), list("OX ")])])
    play_in_file(OUT)
    play_in_file(OUT, action="new_game")
    assert read(OUT, "Grid") == [empty] * 9


def test_a_hint_and_a_review_name_the_rule_which_the_sheet_does_not_show(xl_ttt):
    write_mine(names={"ttt_Review": "P1"})
    xl_ttt("add", MINE, "--grid", "B2:E5", "--rule", "gravity", "--win-length", 3, "--computer", "Both")
    assert play_in_file(OUT, action="hint").status.endswith(". The rule is gravity.")
    while not play_in_file(OUT).position.finished:
        pass
    assert read(OUT, "P1")[0].endswith(". The rule is gravity.")


def test_two_games_whose_grids_belong_to_their_sheets_keep_their_own_options(xl_ttt):
    def change(workbook, _):
        workbook.add_worksheet("Two")
        for title in ("Game", "Two"):
            workbook.define_name(f"{title}!Grid", f"={title}!$B$2:$E$5")

    xl_ttt("add", write_book(MINE, names={}, change=change), "--sheet", "Two", "--rule", "standard")
    xl_ttt("add", OUT, "--sheet", "Two", "--rule", "gravity", "-o", "again.xlsm")
    rules = [read_saved_game(Path("again.xlsm"), title).position.rule for title in ("Game", "Two")]
    assert rules == ["freestyle", "gravity"]
