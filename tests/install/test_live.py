"""`doctor --live` where it needs no Calc: the runner for Excel on a model of it, and programs that fail."""

import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.hosts.books import PLAIN_NAMES, write_book
from tests.install.model_excel import App
from tests.install.test_doctor import failures
from xl_ttt.builder.page import MACROS_OFF
from xl_ttt.builder.vba.project import vba_project
from xl_ttt.install.addin import prepare_excel
from xl_ttt.install.doctor.live import check_live
from xl_ttt.install.doctor.live.excel import Excel
from xl_ttt.install.doctor.live.runner import Failed
from xl_ttt.install.doctor.live.steps import steps

ROOT = shlex.quote(str(Path(__file__).parents[2]))

NAMES = PLAIN_NAMES | {
    "WinRates": "H1:H9", "ttt_MoveLog": "J1:L9", "ttt_Shown": "F3", "LabGrid": "B12:D14", "LabStatus": "F11",
    "LabNumSim": "F12", "LabMatchPlayer": "F13", "LabMatchOpponent": "F14", "LabMatchGames": "F15",
    "LabMatchResult": "B16:F16",
}  # fmt: skip


@pytest.fixture
def book(pretend):
    """It has every part that a step tries, and little else, since the model is slow."""

    def fill(_, sheet):
        sheet.write_formula("A1", f'=IF(ISERROR(MACROSON()),"{MACROS_OFF}","")', None, MACROS_OFF)
        sheet.write_row("B12", "XOX")
        sheet.write_row("B13", "XOO")
        sheet.write("B14", "O")

    return write_book(Path("small.xlsm"), names=NAMES, change=fill, vba=vba_project)


def test_the_runner_for_excel_takes_every_step_with_the_add_in_loaded(pretend, program, book):
    python = program("python", f'cd {ROOT} && exec "{sys.executable}" -m tests.install.model_excel "$@"')
    machine = pretend("Windows", python, excel=program("excel"))
    list(prepare_excel(machine, lambda question: True))
    findings = list(check_live(machine, book, None, 120))
    assert {finding.subject: finding.level for finding in findings} == {
        "Live opening": "ok",
        "Live notice": "fail",  # rightly, since the model's formulas cannot call VBA
        "Live 3x3 double-click": "ok",
        "Live 3x3 buttons": "ok",
        "Live 3x3 formula": "ok",
        "Live Lab": "ok",
        "Live saving": "ok",
    }, findings
    assert findings[0].text.endswith("Checked.")  # which Python is asked only about a loaded add-in
    assert findings[0].shareable.startswith("Excel 16.0, decimal point: Buttons use")


def start(monkeypatch, running=()):
    app, excel = App(pid=42), Excel(addin="")
    app.install(monkeypatch.setattr, running)
    return app, excel, excel.start()


def test_each_step_fails_when_what_it_tries_is_broken(monkeypatch, book):
    app, excel, _ = start(monkeypatch)
    excel.open(str(book))
    runner = SimpleNamespace(ask=lambda verb, *arguments: getattr(excel, verb)(*arguments))
    take = dict(steps(book, None))
    for macro, step, fault in [
        ("PlaySquare", "3x3 double-click", "did not play its square"),
        ("NewGame", "3x3 double-click", "did not clear"),
        ("StepBack", "3x3 buttons", "did not go back"),
        ("UndoMove", "3x3 buttons", "did not undo"),
        ("StepForward", "3x3 buttons", "did not return"),
        ("MakeMove", "3x3 buttons", "did not leave one mark"),
        ("ShowHint", "3x3 buttons", "gave no advice"),
        ("BESTMOVE", "3x3 formula", "no legal square"),
        ("RunLab", "Lab", "did not report"),
        ("PlaySquare", "saving", "did not go on"),
    ]:
        app.dead_macros = ()
        if macro in ("NewGame", "MakeMove", "ShowHint"):  # these need a move, and the board is empty
            take["3x3 double-click"](runner)
        app.dead_macros = [macro]
        with pytest.raises(Failed, match=fault):
            take[step](runner)


@pytest.mark.parametrize(("running", "ours"), [([7], [42]), ([42], [])])
def test_only_an_excel_that_the_runner_started_is_quit_or_offered_for_ending(
    monkeypatch, book, running, ours
):
    app, excel, processes = start(monkeypatch, running)
    excel.open(str(book))
    excel.quit()
    assert (processes, app.has_quit, app.open_books) == (ours, bool(ours), [])


def answering(*answers):
    """A runner's script, which gives these answers and then hangs. Its folder is its fourth argument."""
    lines = [f'printf "{text}" > "$4/a" && mv "$4/a" "$4/{n}.answer"' for n, text in enumerate(answers, 1)]
    return "\n".join([*lines, "sleep 60"])


def test_a_program_that_hangs_is_ended_with_its_children(xl_ttt, pretend, program, book):
    soffice = program("soffice", '(while :; do echo >> "$0.log"; sleep 0.05; done) & wait')
    pretend(python=program("python", ""), libreoffice=soffice)
    assert "no answer within 1 s" in failures(xl_ttt("doctor", book, "--live", "--timeout", 1))["Live"]
    beats = soffice.with_suffix(".log").read_text()
    time.sleep(0.3)
    assert soffice.with_suffix(".log").read_text() == beats


def test_an_excel_that_hangs_is_ended_though_it_is_no_child_of_the_runner(pretend, program, book):
    with subprocess.Popen([program("excel", "exec sleep 60")]) as excel:
        machine = pretend("Mac", program("python", answering(f"'\\n{excel.pid}\\n")), excel=Path("Excel"))
        [finding] = check_live(machine, book, None, 1)
        assert (finding.subject, "no answer" in finding.text) == ("Live opening", True)
        assert excel.wait(30) == -signal.SIGTERM


def test_the_report_gives_an_errors_kind_and_code_but_not_its_text(pretend, program, book):
    error = "'com_error: (-2147352567, 'C:/Users/Zoe-1984/game.xlsm')\\n"
    [finding] = check_live(
        pretend("Mac", program("python", answering(error, "'\\n")), excel=Path("Excel")), book, None, 60
    )
    assert ("Zoe" in finding.text, finding.shareable) == (True, "Live: com_error -2147352567")


def test_a_workbook_without_our_macros_starts_no_program(pretend, program):
    soffice = program("soffice")
    [finding] = check_live(pretend(libreoffice=soffice), write_book(Path("own.xlsm")), None, 60)
    assert ("nothing to try" in finding.text, soffice.with_suffix(".log").exists()) == (True, False)


def test_with_no_spreadsheet_program_it_fails(xl_ttt):
    assert "no spreadsheet program" in failures(xl_ttt("doctor", "--live"))["Live"]
