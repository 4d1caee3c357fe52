"""`doctor --live` in the real LibreOffice. Excel is given the very same steps."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.builder.editing.changes import set_interpreter
from tests.calc.driver import find_soffice
from tests.hosts.books import FIRST_RELEASE, write_book
from tests.install.test_doctor import failures
from xl_ttt.builder.vba.binary import VbaFile
from xl_ttt.builder.vba.project import vba_project


@pytest.fixture
def libreoffice(pretend, calc_version):
    def install(**variables):
        path = os.pathsep.join([os.path.dirname(sys.executable), os.defpath])
        return pretend(variables={"PATH": path, **variables}, libreoffice=Path(find_soffice(calc_version)))

    return install


def passed(result):
    assert failures(result) == {}
    return re.findall(r"^ok    Live (.+?):", result.text, re.MULTILINE)


def game(size):
    return [f"{size} double-click", f"{size} buttons", f"{size} formula"]


@pytest.mark.parametrize(("locale", "decimal"), [("C.UTF-8", "point"), ("de_DE.UTF-8", "comma")])
def test_calc_takes_every_step_in_a_profile_of_its_own(xl_ttt, libreoffice, locale, decimal):
    machine = libreoffice(LANG=locale)
    result = xl_ttt("doctor", "--live")
    assert passed(result) == [
        *["opening", "notice", *game("3x3"), *game("15x15"), *game("6x7"), "Lab", "saving"],
        *(f"add {step}" for step in ["opening", *game("3x3"), "saving"]),
    ]
    assert re.search(
        rf"report.*\n.*xlwings.*\n +LibreOffice \d+\.\d, decimal {decimal}: Buttons", result.text
    )
    assert not (machine.home / ".config" / "libreoffice").exists()


def test_a_users_own_workbook_is_tried_as_a_copy(xl_ttt, libreoffice):
    libreoffice()
    book = write_book(Path("é.xlsm"), "XO./.../...", {"Grid": "B2:D4"}, 'Zoë\'s "<a>"', vba=vba_project)
    before = book.read_bytes()
    assert passed(xl_ttt("doctor", book, "--live")) == ["opening", *game("3x3"), "saving"]
    assert (book.read_bytes(), list(Path().iterdir())) == (before, [book])


def test_macros_that_add_had_to_rename_are_found(xl_ttt, libreoffice):
    libreoffice()
    own = VbaFile()
    own.add_sheet("Sheet1", "")
    own.write("Module1", "Sub NewGame()\r\nEnd Sub\r\nSub PlaySquare()\r\nEnd Sub\r\n")
    book = write_book(Path("own.xlsm"), vba=lambda sheets: own.to_bytes())
    assert "ours is called TttNewGame" in xl_ttt("add", book).text
    assert {*game("3x3"), "saving"} <= set(passed(xl_ttt("doctor", "own-ttt.xlsm", "--live")))


def test_the_first_releases_workbook_passes(xl_ttt, libreoffice):
    libreoffice()
    assert {*game("3x3"), "saving"} <= set(passed(xl_ttt("doctor", FIRST_RELEASE, "--live")))


def test_a_workbook_whose_python_has_gone_fails_once_and_the_report_names_no_path(xl_ttt, libreoffice, book):
    libreoffice()
    set_interpreter(book, "/gone/python")
    found = failures(result := xl_ttt("doctor", book, "--live"))
    report = result.text.partition("this report")[2]
    assert list(found) == ["Workbook's Python", "Live opening"]
    assert "/gone/python" in found["Live opening"]
    assert ("Live" in report, "/" in report, book.stem in report) == (True, False, False)
