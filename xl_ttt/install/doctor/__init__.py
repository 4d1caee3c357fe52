"""`xl-ttt doctor`: checks of the computer and of a workbook, each with a remedy for its failure."""

from collections.abc import Iterator
from pathlib import Path

from xl_ttt.install.doctor.book_checks import check_book
from xl_ttt.install.doctor.findings import Finding, note
from xl_ttt.install.doctor.live import check_live
from xl_ttt.install.doctor.machine_checks import check_machine, check_xlwings
from xl_ttt.install.game_file import is_lite
from xl_ttt.install.machine import Machine


def run_checks(
    machine: Machine, book: Path | None, sheet: str | None, seconds: int | None
) -> Iterator[Finding]:
    """Run every check that applies. `seconds` is the time limit of --live, or None without that option."""
    lite = book and is_lite(book)  # such a workbook uses nothing that is on this computer
    if not lite:
        yield from check_machine(machine)
    if book:
        yield from check_book(book, machine, sheet)
    if machine.excel and not lite:
        yield from check_xlwings(machine, book)
    if seconds and lite:
        yield note(
            "Live", "xlwings Lite cannot be driven from outside.", "Press Make Move in Excel yourself."
        )
    elif seconds:
        yield from check_live(machine, book, sheet, seconds)
