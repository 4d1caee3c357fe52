"""`xl-ttt play` on Windows and a Mac, each played by an empty home folder."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builder.editing.changes import Keyboard, write_old_addin
from xl_ttt.builder.editing.config_sheet import read_settings
from xl_ttt.builder.vba.project import mac_script
from xl_ttt.hosts.file.disk import is_blocked
from xl_ttt.install.addin import addin_version, package_version, packaged
from xl_ttt.install.machine import with_mac_programs

XLSTART = "AppData/Roaming/Microsoft/Excel/XLSTART"
MAC_STARTUP = "Library/Group Containers/UBF8T346G9.Office/User Content.localized/Startup.localized/Excel"
MAC_SCRIPTS = "Library/Application Scripts/com.microsoft.Excel"


@pytest.fixture
def windows(pretend, program, book):
    return pretend("Windows", excel=program("excel"))


@pytest.fixture
def mac(pretend, program, book):
    variables = {"PATH": str(program("open").parent)}
    return lambda **more: pretend("Mac", variables=variables, excel=Path("/Microsoft Excel.app"), **more)


def test_windows_gets_the_add_in_once_and_excel_opens_the_workbook(xl_ttt, windows, book):
    assert "Installed the xlwings add-in" in xl_ttt("play", "--replace-addin").text
    installed = windows.home / XLSTART / "xlwings.xlam"
    assert installed.read_bytes() == packaged("addin/xlwings.xlam").read_bytes()
    assert read_settings(book)["INTERPRETER_WIN"] == sys.executable
    assert windows.excel.with_suffix(".log").read_text() == f"{book.absolute()}\n"
    assert xl_ttt("play").text.startswith("Opening")


@pytest.mark.parametrize(
    ("options", "answer", "replaced"),
    [
        ([], None, False),
        ([], "", False),
        ([], "n", False),
        ([], "y", True),
        (["--keep-addin"], "y", False),
        (["--replace-addin"], None, True),
    ],
)
def test_another_version_is_replaced_only_with_consent(
    xl_ttt, windows, monkeypatch, options, answer, replaced
):
    installed = write_old_addin(windows.home / XLSTART)
    old = installed.read_bytes()
    if answer is not None:
        monkeypatch.setattr(sys, "stdin", Keyboard(answer + "\n"))
    result = xl_ttt("play", *options)
    assert result.refusal is None
    assert ("The old one is now" if replaced else "is not installed") in result.text
    assert addin_version(installed) == (package_version() if replaced else "0.24.9")
    assert (windows.home / ".xl-ttt/xlwings-0.24.9.xlam" if replaced else installed).read_bytes() == old
    assert list(installed.parent.iterdir()) == [installed]  # Excel would open a backup left there


@pytest.mark.parametrize(
    ("options", "answer", "installed"),
    [([], None, False), ([], "n", False), ([], "y", True), (["--keep-addin"], "y", False)],
)
def test_the_add_in_is_installed_only_with_consent(xl_ttt, windows, monkeypatch, options, answer, installed):
    if answer is not None:
        monkeypatch.setattr(sys, "stdin", Keyboard(answer + "\n"))
    text = xl_ttt("play", *options).text
    assert (windows.home / XLSTART).exists() == installed
    assert ("--replace-addin installs it" in text, "Opening" in text) == (not installed, True)


def test_a_kept_add_in_is_never_replaced_by_a_later_one(xl_ttt, windows):
    for _ in range(2):
        write_old_addin(windows.home / XLSTART)
        xl_ttt("play", "--replace-addin")
    assert len(list(windows.home.glob(".xl-ttt/*.xlam"))) == 2


def test_an_add_in_that_vanishes_from_excels_folder_is_sought_in_the_quarantine(xl_ttt, windows):
    assert "quarantine" not in xl_ttt("play", "--replace-addin").text + xl_ttt("doctor").text
    (windows.home / XLSTART / "xlwings.xlam").unlink()
    assert re.search("FAIL  Add-in.*\n.*antivirus.*quarantine", xl_ttt("doctor").text)
    assert re.search("has gone.*antivirus.*quarantine", xl_ttt("play").text)


@pytest.mark.parametrize("in_excel", [False, True])
def test_an_add_in_that_vanishes_from_the_package_is_not_blamed_on_excel(
    xl_ttt, windows, monkeypatch, tmp_path, in_excel
):
    if in_excel:
        write_old_addin(windows.home / XLSTART)
    monkeypatch.setattr("xl_ttt.install.addin.packaged", lambda name: tmp_path / name)
    for text in (xl_ttt("play", "--replace-addin").text, xl_ttt("doctor").text):
        assert re.search("is missing.*quarantine.*--force-reinstall xlwings==", text)
        assert "quit excel" not in text.lower()


def test_the_stores_python_leaves_the_add_in_to_the_user_and_its_private_copy_does_not_count(
    xl_ttt, pretend, program, book
):
    machine = pretend("Windows", program("python", ""), excel=program("excel"), from_store=True)
    assert "In Explorer, copy" in xl_ttt("play").text
    assert not (machine.home / XLSTART).exists()

    private = machine.home / "AppData/Local/Packages/Python/LocalCache/Roaming"
    (private / "Microsoft/Excel/XLSTART").mkdir(parents=True)
    shutil.copy(packaged("addin/xlwings.xlam"), private / "Microsoft/Excel/XLSTART")
    (machine.home / "AppData/Roaming").symlink_to(private)
    assert re.search("FAIL  Add-in: .*\n.*In Explorer, copy", xl_ttt("doctor").text)


def test_an_add_in_loaded_from_elsewhere_does_not_get_a_twin(xl_ttt, pretend, program, book):
    machine = pretend("Windows", excel=program("excel"), enabled_addins=("solver.xlam", "xlwings.xlam"))
    write_old_addin(machine.home / "AppData/Roaming/Microsoft/AddIns")
    assert "The old one is now" in xl_ttt("play", "--replace-addin").text
    assert not (machine.home / XLSTART).exists()


def test_a_blocked_download_is_reported_and_its_copy_is_blocked_too(xl_ttt, windows, portable):
    Path(f"{portable}:Zone.Identifier").write_text("[ZoneTransfer]\nZoneId=3\n")
    assert "tick Unblock" in xl_ttt("play", portable).text
    assert is_blocked(Path("shared-mine.xlsm"))


def test_a_mac_gets_the_add_in_and_both_scripts(xl_ttt, mac, book):
    machine = mac()
    assert xl_ttt("play", "--replace-addin").text.count("Installed") == 3
    assert addin_version(machine.home / MAC_STARTUP / "xlwings.xlam") == package_version()
    assert (machine.home / MAC_SCRIPTS / "xl_ttt.applescript").read_text() == mac_script()
    assert (
        "VbaHandler" in (machine.home / MAC_SCRIPTS / f"xlwings-{package_version()}.applescript").read_text()
    )
    opened = Path(machine.environment["PATH"], "open.log").read_text().splitlines()
    assert opened == ["-a", "/Microsoft Excel.app", str(book.absolute())]


def test_a_folder_that_cannot_be_written_stops_neither_the_scripts_nor_the_game(xl_ttt, mac):
    machine = mac()
    (machine.home / "Library").mkdir()
    (machine.home / "Library/Group Containers").touch()
    text = xl_ttt("play", "--replace-addin").text
    assert "Could not install the xlwings add-in" in text
    assert (text.count("Installed the script"), "Opening" in text) == (2, True)


def test_on_a_mac_a_python_with_a_space_in_its_path_starts_without_quotes(xl_ttt, mac, book, tmp_path):
    environment = tmp_path / "Zoë's games"
    environment.symlink_to(sys.prefix)
    machine = mac(python=environment / Path(sys.executable).relative_to(sys.prefix))
    assert "which starts this Python" in xl_ttt("play").text
    unquoted = read_settings(book)["INTERPRETER_MAC"] + " -c 'import xl_ttt, sys; print(sys.executable)'"
    assert "Zoë's games" in subprocess.check_output(unquoted, shell=True, text=True, env=machine.environment)
    assert "now starts" not in xl_ttt("play").text


def test_over_ssh_a_mac_plays_in_the_file(xl_ttt, pretend, book):
    pretend("Mac", variables={"SSH_CONNECTION": "somewhere"}, excel=Path("/Microsoft Excel.app"))
    assert "There is no screen for Excel" in xl_ttt("play").text


def test_excel_is_found_among_a_mac_users_own_applications(pretend):
    machine = pretend("Mac")
    (machine.home / "Applications/Microsoft Excel.app").mkdir(parents=True)
    assert with_mac_programs(machine).spreadsheet_program == "Excel"
