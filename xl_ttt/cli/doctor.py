"""xl-ttt doctor"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo, style

from xl_ttt.install.doctor.findings import Finding, note
from xl_ttt.rules import Refusal

_LABELS = {"ok": ("ok  ", "green"), "note": ("note", "yellow"), "fail": ("FAIL", "red")}


def doctor(
    book: Annotated[Path | None, Argument(help="A workbook to check as well.")] = None,
    live: Annotated[
        bool,
        Option("--live", help="Also play a whole sitting in the real program, in a scratch copy."),
    ] = False,
    sheet: Annotated[
        str | None, Option(help="Check only this sheet's game.", show_default="every game")
    ] = None,
    timeout: Annotated[int, Option(min=1, max=3600, help="Seconds that --live waits for each answer.")] = 120,
) -> None:
    """Check the set-up, and say how to mend it."""
    findings = []
    for finding in _findings(book, sheet, timeout if live else None):
        label, colour = _LABELS[finding.level]
        echo(f"{style(label, fg=colour)}  {finding.subject}: {_printable(finding.text)}")
        if finding.remedy:
            echo(f"      {_printable(finding.remedy)}")
        findings.append(finding)
    failures = dict.fromkeys(finding.subject for finding in findings if finding.level == "fail")
    if not failures:
        echo("No check failed.")
    if live:
        from xl_ttt.install.doctor.findings import report

        echo("\nWe would be glad of this report, whether or not it worked. It holds no paths or names.")
        echo("\n".join(f"    {line}" for line in report(findings)))
    if failures:
        raise Refusal(f"Failed: {', '.join(failures)}.")


def _findings(book: Path | None, sheet: str | None, live_seconds: int | None) -> Iterator[Finding]:
    from xl_ttt.install.doctor.book_checks import check_book
    from xl_ttt.install.doctor.machine_checks import check_machine
    from xl_ttt.install.doctor.xlwings_checks import check_xlwings
    from xl_ttt.install.game_file import is_lite
    from xl_ttt.install.machine import this_machine

    machine = this_machine()
    if book and is_lite(book):  # it uses nothing that is on this computer
        yield from check_book(book, machine, sheet)
        if live_seconds:
            yield note(
                "Live", "xlwings Lite cannot be driven from outside.", "Press Make Move in Excel yourself."
            )
        return
    yield from check_machine(machine)
    if book:
        yield from check_book(book, machine, sheet)
    if machine.excel:
        yield from check_xlwings(machine, book)
    if live_seconds:
        from xl_ttt.install.doctor.live import check_live

        yield from check_live(machine, book, sheet, live_seconds)


def _printable(text: str) -> str:
    """A finding may quote a workbook, whose text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text).strip()
