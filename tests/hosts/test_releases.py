"""What the earlier releases left behind, against today's Python: their workbooks, and their VBA's calls.

The .json files in saved/ come from transcribe.py, run at 02a5866, 8d4c2ba and 6a3ef0d. Never edit one.
"""

import json
import re
import shutil
from string import digits

import pytest
from pyopenvba import ExcelFile

from tests.hosts.books import (
    FIRST_RELEASE,
    PLAIN_NAMES,
    SECOND_LITE,
    SECOND_RELEASE,
    THIRD_LITE,
    THIRD_RELEASE,
    write_book,
)
from tests.hosts.headless import HeadlessExcel
from tests.hosts.interpreted import InterpretedExcel
from tests.hosts.lite.addin import Lite, pasted_code, shapes
from tests.hosts.named import read, set_up
from xl_ttt import analyse
from xl_ttt.builder.lite import stored_code
from xl_ttt.builder.vba.project import MODULES
from xl_ttt.hosts import excel as python
from xl_ttt.hosts.bridge.reply import reply_to
from xl_ttt.hosts.bridge.wire import read_area
from xl_ttt.hosts.file import open_workbook, play_in_file
from xl_ttt.sheet import names
from xl_ttt.sheet.cells import area_of
from xl_ttt.sheet.scope import Scope

FIVE = "Five in a row"
FOUR_TO_BLOCK = "/".join(["X........X.....", *["." * 15] * 6, "...XOOOO.......", *["." * 15] * 7])
AHEAD = re.compile(r"(?m)^(call\t.*)\n(value\t.*)\n")  # a reply is free to choose which formulas it answers
BLOCK = 7 * 15 + 9


@pytest.fixture(params=[FIRST_RELEASE, SECOND_RELEASE, THIRD_RELEASE], ids=["first", "second", "third"])
def saved(request):
    return request.param


@pytest.fixture
def transcript(saved):
    return json.loads(saved.with_suffix(".json").read_text("ascii"))


def with_its_vba(release, path=None, **options):
    with ExcelFile(release) as book:
        modules = {name: book.get_module(name) for name in MODULES}
    return InterpretedExcel(path or release, modules=modules, **options)


def essence(request, reply):
    """A reply without its wording and its figures, which may improve."""
    named = [line.split("\t") for line in request.split("\n") if line.startswith("name\t")]
    exact = [area_of(fields[3]) for fields in named if fields[1] in (names.GRID, names.CHOSEN_MOVE)]
    lines = [line.split("\t") for line in AHEAD.sub("", reply).split("\n")]
    writes = [fields for fields in lines if fields[0] == "write"]
    return (
        sorted(fields for fields in writes if any(map(read_area(fields[1:6]).overlaps, exact))),
        [fields[:1] if fields[0] == "say" else fields for fields in lines if fields[0] != "write"],
    )


def test_each_request_over_the_bridge_is_answered_as_it_was(transcript):
    for request, reply in transcript["bridge"]:
        today = reply_to(request.encode())
        assert essence(request, today) == essence(request, reply), request[:80]
        then, now = dict(AHEAD.findall(reply)), dict(AHEAD.findall(today))
        for call in then.keys() & now.keys():  # a better engine may prefer another of two squares that draw
            assert now[call].rstrip(digits) == then[call].rstrip(digits)
            assert now[call] in reply_to(f"xl_ttt\t1\n{call}\nend\n".encode())


def test_each_call_to_the_udf_server_is_answered_as_it_was(transcript):
    for name, arguments, answer in transcript["udfs"]:
        assert getattr(python, name)(*arguments) == answer, (name, arguments)


def test_each_command_through_xlwings_leaves_the_board_as_it_did(saved, transcript):
    with HeadlessExcel(saved).as_caller() as headless:
        sheet = headless.workbook["Game"]
        for command, marks, chosen in transcript["commands"]:
            exec(command)
            assert ([cell.value for row in sheet["B3:D5"] for cell in row], sheet["K6"].value) == (
                marks,
                chosen,
            )
    assert headless.messages == []


@pytest.mark.parametrize(
    "path",
    [FIRST_RELEASE, SECOND_RELEASE, SECOND_LITE, THIRD_RELEASE, THIRD_LITE],
    ids=lambda path: path.stem,
)
def test_every_name_in_a_saved_workbook_still_means_something(path):
    with open_workbook(path) as host:
        for name in host.names():
            if name.name != "Turn" and not name.name.startswith("_xlnm"):
                assert Scope(host, name.scope or "Game").usable_area(name.name), name


def test_the_first_release_goes_on_with_its_game_and_a_turn_answers_its_formula_in_the_same_start():
    excel = with_its_vba(FIRST_RELEASE)
    assert excel.run("BESTMOVE", excel.range("Grid"), 10_000, "O") == analyse("O../.X./...", player="O").move
    excel.double_click("Grid", 0, 1)
    assert (excel.board(), excel.run("BESTMOVE", excel.range("Grid"), 10_000, "O")) == ("OOX/.X./...", 7)
    assert len(excel.requests) == 2


def test_the_second_release_plays_both_games_to_the_end_and_runs_its_lab_with_its_own_vba():
    excel = with_its_vba(SECOND_RELEASE)
    for square in (1, 2, 7, 9):
        excel.double_click("Grid", *divmod(square - 1, 3))
    assert (excel.board(), excel.value("ttt_Score")) == ("OOX/XXX/O.O", [[1, 0, 0]])
    assert "Move 7" in excel.value("ttt_Review")

    excel.show(FIVE)
    excel.enter("NumSim", 20)
    for down, across, mark in zip((7, 7, 7, 7, 0, 0, 0), (3, 4, 5, 6, 0, 9, 5), "XXXXOOO", strict=True):
        excel.enter("Grid", mark, down, across)
    excel.double_click("Grid", 7, 2)
    assert (excel.board().split("/")[7], excel.value("ttt_Score")) == ("..OXXXXX.......", [[1, 0, 0]])
    assert "game ends" not in excel.value("ttt_Review")

    excel.show("Lab")
    for name in ("LabNumSim", "LabRepeats", "LabMatchGames"):
        excel.enter(name, 1)
    excel.run("RunLab")
    assert ("X to move" in excel.value("LabStatus"), excel.messages) == (True, [])


@pytest.mark.parametrize("code", ["its own code", "today's code, pasted", "xl-ttt move"])
def test_the_second_releases_lite_workbook_plays_both_games(tmp_path, code):
    path = tmp_path / "game.xlsx"
    shutil.copy(SECOND_LITE, path)
    set_up(set_up(path, "OO./.X./..."), FOUR_TO_BLOCK, FIVE, NumSim=20)
    for sheet in ("Game", FIVE):
        if code == "xl-ttt move":
            play_in_file(path, sheet=sheet)
        elif code == "its own code":
            Lite(path).click("Make Move", sheet)
        else:
            Lite(path, pasted=pasted_code()).click("Make Move", sheet)
    assert (read(path, "ChosenMove"), read(path, "ChosenMove", FIVE)) == ([3], [BLOCK])
    assert stored_code(path) == "without rules"


@pytest.mark.parametrize(("lite", "more"), [(SECOND_LITE, []), (THIRD_LITE, ["Four in a row"])])
def test_todays_code_answers_every_button_of_an_earlier_releases_lite_workbook(lite, more):
    for sheet in ("Game", FIVE, "Lab", *more):
        for caption, link in shapes(lite, sheet).items():
            assert f'button="[{caption}]{link}"' in pasted_code()


@pytest.mark.parametrize("saved", [FIRST_RELEASE, SECOND_RELEASE], ids=["first", "second"])
@pytest.mark.parametrize("rule", ["gravity", "freestyle"])
def test_an_earlier_vba_plays_by_the_rule_and_is_told_that_its_formulas_do_not(saved, tmp_path, rule):
    path = write_book(
        tmp_path / "old.xlsm",
        ".../.../O..",
        PLAIN_NAMES | {"GameRule": "F3"},
        change=lambda _, sheet: sheet.write("F3", rule),
    )
    excel = with_its_vba(saved, path)
    excel.run("MakeMove")
    with HeadlessExcel(path).as_caller() as headless:
        headless.revision_lines = []
        python.run("make_move", "Game", 0, 0)
    for status in (excel.value("Status"), headless.workbook["Game"]["F1"].value):
        assert ("X played column" in status, "formulas ignore GameRule" in status) == (rule == "gravity",) * 2
