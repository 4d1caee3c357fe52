"""Our modules in other people's workbooks, in LibreOffice Calc."""

import pytest

from tests.hosts.books import (
    FAULTS,
    PLAIN_NAMES,
    USERS_STATUSES,
    X_TO_WIN,
    add_second_game,
    reference,
    write_book,
)
from xl_ttt import analyse
from xl_ttt.builder.vba.project import vba_project
from xl_ttt.hosts.bridge.wire import escaped


@pytest.fixture
def open_book(calc, tmp_path):
    def open_book(*arguments, **options):
        calc.open(write_book(tmp_path / "mine.xlsm", *arguments, vba=vba_project, **options))

    return open_book


def make_move(calc):
    calc.run("TttMacros.MakeMove")
    return calc.text("Status")


def test_grid_alone_is_enough_and_the_status_comes_in_a_message_box(calc, open_book):
    def add_button(_, sheet):
        sheet.insert_button("F3", {"macro": "MakeMove", "caption": "Go"})

    open_book(X_TO_WIN, names={"grid": "B2:D4"}, sheet="Bob's été!", change=add_button)
    calc.click("Go")
    assert "X wins" in calc.dismiss_message()
    assert calc.board("B2:D4") == "XXX/OO./..."
    assert (calc.value("K6"), calc.value("K10")) == (3, 1)


def test_an_enlarged_grid_plays(calc, open_book):
    open_book("XXXX../OOO.../O.....", names={"Grid": "B2:G7", "Status": "J1"})
    assert "X wins" in make_move(calc)
    assert calc.board().startswith("XXXXX./")


def test_a_copied_sheet_plays_its_own_board_by_double_click(calc, open_book):
    open_book(change=lambda workbook, _: add_second_game(workbook, "XX./.O./..O"))
    calc.show("Game (2)")
    calc.double_click("Grid", 2, 0)
    assert "X wins" in calc.wait_for(lambda: calc.text("Status"))
    assert calc.board() == "XXX/.O./O.O"
    calc.show("Game")
    assert (calc.board(), calc.text("Status")) == (".../.../...", "")


def test_settings_on_another_sheet_and_broken_names_do_not_stop_a_move(calc, open_book):
    def change(workbook, _):
        workbook.add_worksheet("Set-up").write("A1", "O")
        workbook.define_name("Computer", reference("Set-up", "A1"))
        for name, meaning in {"Gone": "=#REF!", "Rate": "=5", "Tall": "=Game!$A:$C"}.items():
            workbook.define_name(name, meaning)

    open_book(X_TO_WIN, change=change)
    assert "O wins" in make_move(calc)


@pytest.mark.parametrize("complaint", FAULTS)
def test_a_fault_is_named_and_no_move_is_made(calc, open_book, complaint):
    open_book(X_TO_WIN, change=FAULTS[complaint])
    before = calc.formulas("Grid")
    assert complaint in make_move(calc)
    assert calc.formulas("Grid") == before


def test_a_formula_in_the_last_used_column_is_not_seen_in_the_empty_ones_beyond(calc, open_book):
    open_book(X_TO_WIN, change=lambda _, sheet: sheet.write_column("F6", ["=1/0", "=1", "=1/0"]))
    assert make_move(calc).endswith("X wins.")
    assert calc.value("K6") == 3


def test_a_grid_of_whole_columns_is_refused(calc, open_book):
    open_book(names={"Grid": "B:D", "Status": "F1"})
    assert "1,048,576" in make_move(calc)


def test_a_locked_square_is_refused(calc, open_book):
    def protect(workbook, sheet):
        sheet.write_blank("F1", None, workbook.add_format({"locked": False}))
        sheet.protect()

    open_book(X_TO_WIN, change=protect)
    assert "is protected" in make_move(calc)
    assert calc.board() == X_TO_WIN


@pytest.mark.parametrize("python", ["python", "/gone/python"])
@pytest.mark.parametrize(("status", "change"), USERS_STATUSES.values(), ids=USERS_STATUSES)
def test_a_status_that_is_the_users_own_is_left_alone(calc, open_book, status, change, python):
    def add_button(workbook, sheet):
        change(workbook, sheet)
        sheet.insert_button("H3", {"macro": "MakeMove", "caption": "Go"})
        workbook.add_worksheet("xlwings.conf").write_row(0, 0, ["INTERPRETER_MAC", python])

    open_book(X_TO_WIN, {"Grid": "B2:D4", "Status": status}, change=add_button)
    calc.click("Go")
    assert ("left alone" if python == "python" else "Python is missing") in calc.dismiss_message()
    assert calc.text("F1") == "Open"


def test_a_formula_on_the_grid_follows_the_win_length(calc, open_book):
    open_book("XXX./OO../..../....", names={"Grid": "B2:E5", "WinLength": "G1"})
    calc.enter("H1", "=GAMESTATUS(Grid)")
    assert calc.text("H1") == "O to move"
    calc.enter("WinLength", 3)
    calc.settle()
    assert calc.text("H1") == "X wins"


def test_a_column_of_boards_gets_a_column_of_answers_and_c_may_be_zero(calc, open_book):
    boards = [X_TO_WIN, "X../.../..."]
    open_book(change=lambda _, sheet: sheet.write_column("A7", boards))
    calc.enter_array("B7:J9", '=WINRATES(A7:A9;300;;;"uct";2;0)')
    for board, row in zip(boards, calc.values("B7:J9"), strict=False):
        moves = analyse(board, 300, engine="uct", seed=2, exploration=0).moves
        assert [rate for rate in row if rate != ""] == pytest.approx([move.win_rate for move in moves])


@pytest.mark.parametrize(
    "text", ["a\\b\t\n", "\r\r", "\u2028\u2028", "\x85a\x85", "\x0b\x0c", "\u212a", "~\x7f"]
)
def test_calc_escapes_text_as_python_does(calc, open_book, text):
    open_book()
    assert calc.run("TttText.Escaped", text) == escaped(text)


def test_written_text_stays_text(calc, open_book):
    open_book(names=PLAIN_NAMES | {"ttt_HeatMap": "B6:D8", "Engine": "F3"})
    make_move(calc)
    assert calc.value("B6").endswith("%\ndraws")
    calc.enter("Engine", "flat")
    calc.run("TttMacros.ShowHint")
    assert any(label.endswith("%") for label in calc.values("B6:D8")[1])


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("=BESTMOVE(Grid)", "3"),
        ('=BESTMOVE(Grid;;"o")', "6"),
        ('=BESTMOVE("❌×./ОO./...";500;F9)', "3"),
        ('=BESTMOVE("XXX/OO./...")', ""),
        ('=BESTMOVE("XXX/OOO/...")', "#VALUE!"),
        ("=BESTMOVE(B2:D5)", "#VALUE!"),
        ("=BESTMOVE()", "#VALUE!"),
        ("=BESTMOVE(M:O)", "#VALUE!"),
        ("=GAMESTATUS(B2:D5)", "Row 4, column 1 of the board holds the error #N/A"),
        ('=GAMESTATUS("..😀/.../...")', 'Square 3 holds "😀"'),
        ("=PYTHONROUTE()", "Buttons use the bridge"),
    ],
)
def test_a_formula_answers(calc, open_book, formula, shown):
    open_book(X_TO_WIN, change=lambda _, sheet: sheet.write_formula("B5", "=NA()", None, "#N/A"))
    calc.enter("H1", formula)
    assert calc.text("H1")[: len(shown) or None] == shown


@pytest.mark.parametrize(("function", "names"), [("WINRATES", {}), ("WINRATEMAP", {"WinRates": "K8:K16"})])
def test_win_rates_fill_an_array_in_the_shape_of_the_board(calc, open_book, function, names):
    open_book(X_TO_WIN, names=PLAIN_NAMES | names)
    calc.enter_array("F6:H8", f"={function}(Grid)")
    rates = {move.square: pytest.approx(move.win_rate) for move in analyse(X_TO_WIN).moves}
    assert [rate for row in calc.values("F6:H8") for rate in row] == [rates.get(n, "") for n in range(1, 10)]
