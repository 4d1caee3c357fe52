"""Excel is not here to open the workbook, so everything else that can judge it does."""

import re
from functools import partial
from zipfile import ZipFile

import pytest
from pyopenvba import ExcelFile

from tests.builder.editing.own_books import write_original
from tests.validators import package_checks as package
from tests.validators import vba_checks as vba
from xl_ttt.builder.workbook import build
from xl_ttt.rules import Shape

WORKBOOK, SHEET, BUTTONS = "xl/workbook.xml", "xl/worksheets/sheet1.xml", "xl/drawings/drawing1.xml"
PACKAGE_CHECKS = [
    package.openxml_audit, package.microsoft_sdk, package.defined_names, package.cells, package.code_names,
    package.buttons, package.formulas,
]  # fmt: skip


def written(folder, data):
    path = folder / "book.xlsm"
    path.write_bytes(data)
    return path


@pytest.fixture(scope="module")
def small(tmp_path_factory, portable_bytes):
    return written(tmp_path_factory.mktemp("small"), portable_bytes)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return written(tmp_path_factory.mktemp("large"), build(Shape.of(15, 15)))


@pytest.mark.parametrize("size", ["small", "large"])
@pytest.mark.parametrize("check", PACKAGE_CHECKS)
def test_the_package_is_sound(check, size, request):
    assert list(check(request.getfixturevalue(size))) == []


@pytest.mark.parametrize("platform", vba.PLATFORMS)
@pytest.mark.parametrize("check", [vba.syntax, vba.static_analysis])
def test_the_vba_compiles(check, platform, small):
    assert list(check(small, platform)) == []


def test_a_large_board_has_the_same_vba(small, large):
    assert vba.read_modules(large).items() <= vba.read_modules(small).items()


def test_every_function_is_described_for_the_wizard(small):
    assert list(vba.descriptions(small)) == []


def test_everything_that_the_vba_names_exists(small):
    assert list(vba.entry_points(small)) == []


def replaced(text, pattern, replacement):
    changed, count = re.subn(pattern, replacement, text, count=1)
    assert count, f"nothing matches {pattern}"
    return changed


@pytest.mark.parametrize(
    ("check", "part", "pattern", "replacement", "fault"),
    [
        (package.openxml_audit, SHEET, "<sheetData>", "<sheetData><chair/>", "chair"),
        (package.microsoft_sdk, SHEET, "<sheetData>", "<sheetData><chair/>", "chair"),
        (package.defined_names, WORKBOOK, 'name="Seed"', 'name="GRID"', "repeated"),
        (package.defined_names, WORKBOOK, 'name="Seed"', 'name="SIM1"', "looks like a cell"),
        (package.defined_names, WORKBOOK, 'name="Seed"', 'name="TttText"', "also a module"),
        (package.defined_names, WORKBOOK, 'name="Seed"', 'name="Sead"', "unknown to the game"),
        (package.defined_names, WORKBOOK, '(name="Seed">)[^<]+', r"\1Game!#REF!", "no cells"),
        (package.cells, SHEET, '<c r="[A-Z]+[0-9]+"[^>]*/>', r"\g<0>\g<0>", "repeated"),
        (package.code_names, SHEET, 'codeName="GameSheet"', 'codeName="Sheet1"', "Sheet1"),
        (package.buttons, BUTTONS, "!MakeMove", "!MakeMoves", "MakeMoves"),
        (package.formulas, SHEET, r"(<f>[^<]*)BESTMOVE\(", r"\1BESTMOVES(", "no function"),
        (package.formulas, SHEET, r"(<f>[^<]*)BESTMOVE\(", r"\1WINRATES(", "hides"),
        (package.formulas, SHEET, r"(<f>[^<]*BESTMOVE\()Grid", r"\1Board", "no name"),
        (package.formulas, SHEET, r"\)</f>", "</f>", "does not parse"),
    ],
)
def test_each_package_check_fails_on_a_broken_file(small, tmp_path, check, part, pattern, replacement, fault):
    broken = tmp_path / "broken.xlsm"
    with ZipFile(small) as source, ZipFile(broken, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, replaced(data.decode(), pattern, replacement) if name == part else data)
    assert fault in " ".join(check(broken))


@pytest.mark.parametrize(
    ("check", "module", "pattern", "replacement", "fault"),
    [
        (partial(vba.syntax, platform="Win64"), "TttText", " +End If\r\n", "", "does not parse"),
        (partial(vba.syntax, platform="Mac"), "TttSystem", "#If Mac Then\r\n", r"\g<0>Do\r\n", "not parse"),
        (vba.descriptions, "TttMacros", r"Attribute BESTMOVE\..*\n", "", "BESTMOVE"),
        (vba.entry_points, "TttSystem", r"hosts\.bridge", "hosts.brigde", "brigde"),
        (vba.entry_points, "TttRoutes", "import run;", "import ran;", "ran"),
        (vba.entry_points, "TttMacros", 'Press "undo"', 'Press "redo"', "redo"),
        (vba.entry_points, "TttMacros", r'Answer\("BESTMOVE"', 'Answer("BEST"', "BEST"),
        (vba.entry_points, "TttSystem", '"RunBridge"', '"Bridge"', "Bridge"),
    ],
)  # fmt: skip
def test_each_vba_check_fails_on_a_broken_file(small, tmp_path, check, module, pattern, replacement, fault):
    broken = tmp_path / "broken.xlsm"
    with ExcelFile(small) as book:
        book.set_module(module, replaced(book.get_module(module), pattern, replacement))
        book.save(broken)
    assert fault in " ".join(check(broken))


def test_static_analysis_fails_on_a_fault_that_only_one_platform_has(tmp_path):
    code = "Option Explicit\nPublic Sub Go()\n#If Mac Then\nundeclared = 1\n#End If\nEnd Sub\n"
    broken = write_original(tmp_path / "broken.xlsm", {"Module1": code})
    assert "undeclared" in " ".join(vba.static_analysis(broken, "Mac"))
    assert list(vba.static_analysis(broken, "Win64")) == []
