"""The file of the edition for xlwings Lite. tests/hosts/lite runs its code."""

import re
import subprocess
from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
from lxml import etree

from tests.builder.test_workbook import formulas, unzipped
from tests.hosts.lite.addin import settings, shapes
from tests.hosts.named import read, set_up
from tests.programs import need
from tests.validators import package_checks
from xl_ttt.builder.lite import HOW_TO_START, build_lite, lite_code, stored_code
from xl_ttt.builder.lite import main as lite_main
from xl_ttt.builder.lite.addin import with_addin
from xl_ttt.builder.lite.main import split
from xl_ttt.builder.parts import NO_RESULT
from xl_ttt.builder.workbook import build
from xl_ttt.hosts.file import open_workbook, play_in_file
from xl_ttt.rules import Shape
from xl_ttt.sheet.carry_over import carry_over

COMMITTED = Path(__file__).parents[2] / "workbook"
EXTENSION = "xl/webextensions/webextension1.xml"


def saved(folder, data, name="game.xlsx"):
    (folder / name).write_bytes(data)
    return folder / name


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("small"), build_lite())


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("large"), build_lite(Shape.read("9")))


@pytest.fixture(params=["small", "large"])
def book(request):
    return request.getfixturevalue(request.param)


def comparable(path):
    """The packed engine's bytes differ between builds of zlib, so it is compared by its files' checksums."""
    parts = unzipped(path)
    parts[EXTENSION] = re.sub(rb'name="main.py" value="[^"]*"', b"", parts[EXTENSION])
    return parts | {"main.py": split(settings(path)["main.py"])}


def test_the_committed_workbook_is_up_to_date(small):
    fresh, committed = comparable(small), comparable(COMMITTED / "tic_tac_toe_lite.xlsx")
    stale = [name for name in fresh | committed if fresh.get(name) != committed.get(name)]
    assert not stale, "Run: xl-ttt new workbook/tic_tac_toe_lite.xlsx --lite --force"


def test_the_committed_main_py_is_up_to_date():
    is_fresh = split((COMMITTED / "main.py.txt").read_text("utf-8")) == split(lite_code())
    assert is_fresh, "Run: xl-ttt new workbook/main.py.txt --lite --force"


@pytest.mark.parametrize("check", [package_checks.openxml_audit, package_checks.microsoft_sdk])
def test_both_validators_pass_it(check, book):
    assert list(check(book)) == []


def test_it_has_no_macro(small):
    assert not [name for name, data in unzipped(small).items() if re.search(b"vbaProject|macroEnabled", data)]


def test_its_add_in_part_is_laid_out_as_excel_saves_one(small):
    root = etree.fromstring(unzipped(small)[EXTENSION])
    children = "reference alternateReferences properties bindings snapshot extLst"
    assert [etree.QName(child).localname for child in root] == children.split()
    assert (root[0].get("id"), root[0].get("storeType")) == ("wa200008175", "OMEX")
    stored = settings(small)
    assert set(stored) == {"main.py", "requirements.txt", "pyodideVersion", "addinVersion"}
    packages = re.findall(r"^([\w-]+)\S*  # required$", stored["requirements.txt"], re.MULTILINE)
    assert packages == ["xlwings", "python-dotenv", "pyodide-http", "black"]
    assert len(stored["requirements.txt"].splitlines()) == len(packages)


def test_main_py_is_short_until_the_engine_and_far_below_the_size_at_which_settings_fail(small):
    code = settings(small)["main.py"]
    top, _, engine = code.partition("host = unpack(")
    assert code == lite_code()
    assert len(top.splitlines()) < 260
    assert re.fullmatch(r'\s*"""[\w+/=\n]+"""\n\)\n', engine)
    assert len(code) < 600_000


def test_each_button_has_a_script_and_a_hidden_cell_that_nothing_steps_onto(book):
    workbook = openpyxl.load_workbook(book)
    wanted = re.findall(r'button="\[(.+)\](.+)"', settings(book)["main.py"])
    sheets = {link.rpartition("!")[0].strip("'") for _, link in wanted}
    assert sorted(wanted) == sorted(pair for sheet in sheets for pair in shapes(book, sheet).items())
    for sheet in sheets:
        rows = [int(link.rpartition("!A")[2]) for link in shapes(book, sheet).values()]
        assert workbook[sheet].column_dimensions["A"].hidden
        assert not workbook[sheet].active_cell.startswith("A")
        assert len({*rows, *(row + 1 for row in rows)}) == 2 * len(rows)


def test_until_the_add_in_is_open_it_shows_the_steps_and_no_answer(book):
    written, shown = (openpyxl.load_workbook(book, data_only=cached) for cached in (False, True))
    declared = set(re.findall(r">(_xldudf_\w+)<", unzipped(book)[EXTENSION].decode()))
    results = set()
    for sheet in written:
        for cell in formulas(sheet):
            text = getattr(cell.value, "text", cell.value)
            assert not re.search(r"\b(BESTMOVE|WINRATEMAP|GAMESTATUS|MACROSON)\(", text)
            if called := set(re.findall(r"_xldudf_\w+", text)):
                assert called <= declared
                assert text.startswith("=IFERROR(")
                assert cell.coordinate not in sheet.merged_cells  # it is a dynamic array
                results.add(shown[sheet.title][cell.coordinate].value)
    assert results == {NO_RESULT}
    assert HOW_TO_START in (value for row in shown["Game"].values for value in row)


def test_nothing_on_a_sheet_speaks_of_macros_or_double_clicks(small):
    assert re.findall(rb"(?i)macros|double-click", unzipped(small)["xl/sharedStrings.xml"]) == []


def test_the_live_cell_is_given_the_side_whose_turn_it_is(small, tmp_path):
    """LibreOffice works out Turn, which is an ordinary formula."""
    cases = {
        "O opened": ("X", "O../.../...", "O"),
        "X opened": ("O", "X../.../...", "X"),
        "empty": ("O", None, "O"),
    }
    for case, (computer, board, _) in cases.items():
        path = set_up(saved(tmp_path, small.read_bytes(), f"{case}.xlsx"), board, Computer=computer)
        if board:
            play_in_file(path)
    set_up(saved(tmp_path, small.read_bytes(), "unequal.xlsx"), "×-./.../...", Computer="O")
    for path in (paths := list(tmp_path.glob("*.xlsx"))):
        openpyxl.load_workbook(path).save(path)  # this drops the saved results
    convert = [need("soffice"), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    subprocess.run([*convert, "--convert-to", "xlsx", "--outdir", tmp_path / "out", *paths], timeout=300)

    turns = {path.stem: read(tmp_path / "out" / path.name, "A2")[0] for path in paths}
    assert turns == {case: turn for case, (*_, turn) in cases.items()} | {"unequal": None}
    assert read(tmp_path / "out" / "empty.xlsx", "G2") == [HOW_TO_START]  # the add-in is not open here
    sheet = openpyxl.load_workbook(small)["Game"]
    assert "_xldudf_BESTMOVE(Grid,NumSim,Turn,WinLength,,Seed,,GameRule)" in sheet["C6"].value.text


def test_a_move_in_the_file_leaves_the_code_and_the_buttons_intact(small, tmp_path):
    path = saved(tmp_path, small.read_bytes())
    assert play_in_file(path, square=1).move == 5
    before, after = unzipped(small), unzipped(path)
    assert all(after[name] == before[name] for name in before if re.search("webext|drawing|rels", name))
    assert stored_code(path) == "current"


def test_a_game_is_carried_over_with_its_own_settings(tmp_path):
    old = set_up(saved(tmp_path, build(Shape.read("4")), "old.xlsm"), "O.../..../..../....", NumSim=77)
    with open_workbook(old) as host:
        new = saved(tmp_path, build_lite(*carry_over(host)))
    assert (read(new, "Grid")[0], read(new, "NumSim")) == ("O", [77])


def test_the_stored_code_is_told_from_an_older_one_and_from_someone_elses(small, tmp_path, monkeypatch):
    plain = BytesIO()
    openpyxl.Workbook().save(plain)
    assert stored_code(saved(tmp_path, plain.getvalue())) is None
    assert stored_code(saved(tmp_path, b"not a zip")) is None
    assert stored_code(saved(tmp_path, with_addin(plain.getvalue(), "import pandas", []))) == "absent"
    newer = lite_main._engine() | {"xl_ttt/rules/shape.py": b"changed"}
    monkeypatch.setattr(lite_main, "_engine", lambda: newer)
    assert stored_code(small) == "outdated"
