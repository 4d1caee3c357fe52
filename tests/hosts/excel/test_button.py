"""The real macro, through xlwings, on the headless back end."""

import pytest

from tests.hosts.books import (
    FAULTS,
    PLAIN_NAMES,
    USERS_STATUSES,
    X_TO_WIN,
    add_second_game,
    reference,
    write_book,
    write_our_book,
)
from tests.hosts.headless import HeadlessExcel
from xl_ttt.hosts import excel
from xl_ttt.hosts.xlwings_book import ExcelHost
from xl_ttt.sheet.cells import Area, Write
from xl_ttt.sheet.outcome import Outcome
from xl_ttt.sheet.scope import Scope


@pytest.fixture(params=[False, True], ids=["windows", "mac"])
def mac(request):
    return request.param


@pytest.fixture
def open_book(tmp_path, mac):
    return lambda *arguments, **options: HeadlessExcel(
        write_book(tmp_path / "mine.xlsx", *arguments, **options), mac
    )


def press(headless, action="make_move", sheet=None, row=0, column=0):
    with headless.as_caller():
        excel.run(action, sheet, row, column)
    return headless.workbook.active["F1"].value


def board(headless, sheet=None, address="B2:D4"):
    cells = headless.workbook[sheet] if sheet else headless.workbook.active
    return "/".join("".join(cell.value or "." for cell in row) for row in cells[address])


def named(headless, name):
    defined = headless.workbook.defined_names | headless.workbook.active.defined_names
    ((sheet, address),) = defined[name].destinations
    return sheet, address


def enter(headless, **values):
    for name, value in values.items():
        sheet, address = named(headless, name)
        headless.workbook[sheet][address] = value


@pytest.fixture
def open_ours(tmp_path):
    return lambda *sheets, mac=False: HeadlessExcel(write_our_book(tmp_path / "game.xlsm", *sheets), mac)


def test_make_move_places_a_mark_and_fills_the_originals_cells(open_ours, mac):
    headless = open_ours("Game", mac=mac)
    press(headless)
    game = headless.workbook["Game"]
    assert board(headless, *named(headless, "Grid")).replace("/", "").index("X") + 1 == game["K6"].value
    assert all(0.5 < cell.value < 0.8 for (cell,) in game["K8:K16"])
    assert headless.messages == []


@pytest.mark.parametrize(("sheet", "steps"), [("Game", 1), ("Five in a row", 2)])
def test_a_move_on_windows_takes_a_few_calls_whatever_the_size_of_the_board(open_ours, sheet, steps):
    headless = open_ours(sheet)
    enter(headless, NumSim=50)
    press(headless, sheet=sheet)
    assert board(headless, *named(headless, "Grid")).count("X") == 1
    assert headless.calls.count("Value") + headless.calls.count("Formula") <= 5 * steps
    assert len(headless.calls) <= 45 * steps


def test_the_lab_runs(open_ours, mac):
    headless = open_ours("Lab", "Lab data", mac=mac)
    enter(headless, LabStatus=None, LabNumSim=100, LabRepeats=0, LabMatchGames=1)
    press(headless, "run_lab", "Lab")
    sheet, address = named(headless, "LabStatus")
    assert "X to move" in headless.workbook[sheet][address].value
    assert headless.messages == []


def test_grid_alone_is_enough_and_the_status_comes_in_a_message_box(open_book):
    headless = open_book(X_TO_WIN, names={"GRID": "B2:D4"}, sheet="Bob's été!")
    press(headless)
    assert board(headless) == "XXX/OO./..."
    assert headless.messages == ["X played square 3; X wins."]


def test_an_enlarged_grid_plays(open_book):
    headless = open_book("XXXX../OOO.../O.....", names={"Grid": "B2:G7", "Status": "F1"})
    assert "X wins" in press(headless)


def test_a_copied_sheet_plays_its_own_board_by_double_click(open_book):
    headless = open_book(change=lambda workbook, _: add_second_game(workbook, X_TO_WIN, "Go 😀!"))
    assert press(headless, "make_move", "Go \ud83d\ude00!", 3, 4) is None
    assert (board(headless), board(headless, "Go 😀!")) == (".../.../...", "XX./OOO/...")


def test_far_apart_names_are_not_read_as_one_huge_block(open_book):
    headless = open_book(X_TO_WIN, names=PLAIN_NAMES | {"Seed": "XFD1048576"})
    assert "X wins" in press(headless)


@pytest.mark.parametrize("complaint", FAULTS)
def test_a_fault_is_named_and_only_the_status_is_written(open_book, complaint):
    headless = open_book(X_TO_WIN, change=FAULTS[complaint])
    assert complaint in press(headless)
    assert headless.calls.count("Value=") == 1


def test_a_spilled_error_with_no_formula_of_its_own_is_not_an_empty_square(open_book):
    headless = open_book(X_TO_WIN, change=lambda _, sheet: sheet.write("B4", 1))
    cell = headless.workbook.active["B4"]
    cell.value, cell.data_type = "#SPILL!", "e"
    headless.spilled.add("B4")
    assert "B4 holds the error #SPILL!" in press(headless)


def test_a_grid_of_whole_columns_is_refused(open_book):
    assert "1,048,576" in press(open_book(names={"Grid": "B:D", "Status": "F1"}))


def test_a_protected_sheet_is_explained_in_a_message_box(open_book):
    headless = open_book(X_TO_WIN, change=lambda _, sheet: sheet.protect())
    press(headless)
    assert "is protected" in headless.messages[0]
    assert "Value=" not in headless.calls


def test_a_move_that_excel_does_not_take_is_reported_and_nothing_else_is_written(open_book):
    headless = open_book(X_TO_WIN)
    headless.refuses_writes = True
    press(headless)
    assert ("did not accept the move in D2" if headless.mac else "protected sheet") in headless.messages[0]
    assert headless.calls.count("Value=") == 1


def test_no_move_is_written_on_a_board_that_changed_during_the_search(open_book, monkeypatch):
    headless = open_book(X_TO_WIN)
    perform = excel.perform

    def perform_while_the_player_types(request, host):
        outcome = perform(request, host)
        headless.workbook.active["D2"] = "O"
        return outcome

    monkeypatch.setattr(excel, "perform", perform_while_the_player_types)
    assert "changed while Python was thinking" in press(headless)
    assert board(headless) == "XXO/OO./..."


def test_on_a_large_board_the_mark_is_written_before_the_search_and_formulas_wait(open_book, monkeypatch):
    headless = open_book(names=PLAIN_NAMES | {"Grid": "B2:E5"}, change=lambda _, sheet: sheet.write("F2", 50))
    perform, seen = excel.perform, []

    def look_and_perform(request, host):
        sheet = headless.workbook.active
        seen.append((sheet["B2"].value, sheet["F1"].value, headless.application.calculation))
        return perform(request, host)

    monkeypatch.setattr(excel, "perform", look_and_perform)
    assert "your turn" in press(headless, row=2, column=2)
    mark, status, calculation = seen[-1]
    assert (mark, "thinking" in status, calculation) == ("O", True, "manual")
    assert headless.application.calculation == "automatic"


@pytest.mark.parametrize("file_name", ["with-vba.xlsm", "without.xlsx"])
@pytest.mark.parametrize(("status", "change"), USERS_STATUSES.values(), ids=USERS_STATUSES)
def test_the_users_own_names_and_tables_are_left_alone(tmp_path, file_name, status, change):
    names = {"Grid": "B2:D4", "Status": status, "Prices": "K1:K50"}
    headless = HeadlessExcel(write_book(tmp_path / file_name, X_TO_WIN, names, change=change))
    assert (press(headless), headless.workbook.active["K6"].value) == ("Open", None)
    assert board(headless) == "XXX/OO./..."


def test_with_no_calling_workbook_the_add_in_is_left_a_sentence_to_show():
    with pytest.raises(SystemExit, match="xl-ttt doctor"):
        excel.run()


@pytest.mark.parametrize("text", ["75%", "=x", "75%\ndraws", "007", "'quoted", "X"])
def test_written_text_stays_text(open_book, text):
    headless = open_book()
    with headless.as_caller():
        ExcelHost(excel.xw.Book.caller()).apply(Outcome("", [Write(Area("Game", 9, 1), [[text]])]), None)
    cell = headless.workbook.active["A9"]
    assert (cell.value, cell.data_type) == (text, "s")


def test_names_mean_the_same_whether_the_vba_lists_them_or_excel_does(tmp_path):
    def change(workbook, _):
        add_second_game(workbook, X_TO_WIN, "Bob's copy!")
        workbook.define_name("Seed", reference("Game", "A1"))

    found = []
    for file_name in ("with-vba.xlsm", "without.xlsx"):
        with HeadlessExcel(write_book(tmp_path / file_name, change=change)).as_caller() as headless:
            book = Scope(ExcelHost(excel.xw.Book.caller()), "Bob's copy!")
            found.append((book.area("Grid").sheet, book.area("Seed").sheet, "Run" in headless.calls))
    assert found == [("Bob's copy!", "Game", True), ("Bob's copy!", "Game", False)]
