"""xl-ttt doctor"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo, style

from xl_ttt.rules import Refusal

_LABELS = {"ok": ("ok  ", "green"), "note": ("note", "yellow"), "fail": ("FAIL", "red")}


def doctor(
    book: Annotated[Path | None, Argument(help="A workbook to check as well.")] = None,
    live: Annotated[
        bool,
        Option("--live", help="Also try the buttons and formulas in Excel or Calc, in a scratch copy."),
    ] = False,
    sheet: Annotated[
        str | None, Option(help="Check only this sheet's game.", show_default="every game")
    ] = None,
    timeout: Annotated[int, Option(min=1, max=3600, help="Seconds that --live waits for each answer.")] = 120,
) -> None:
    """Check the set-up, and say how to mend it."""
    from xl_ttt.install.doctor import run_checks
    from xl_ttt.install.doctor.findings import report
    from xl_ttt.install.machine import this_machine

    findings = []
    for finding in run_checks(this_machine(), book, sheet, timeout if live else None):
        label, colour = _LABELS[finding.level]
        echo(f"{style(label, fg=colour)}  {finding.subject}: {_printable(finding.text)}")
        if finding.remedy:
            echo(f"      {_printable(finding.remedy)}")
        findings.append(finding)
    failures = dict.fromkeys(finding.subject for finding in findings if finding.level == "fail")
    if not failures:
        echo("No check failed.")
    if live:
        echo("\nWe would be glad of this report, whether or not it worked. It holds no paths or names.")
        echo("\n".join(f"    {line}" for line in report(findings)))
    if failures:
        raise Refusal(f"Failed: {', '.join(failures)}.")


def _printable(text: str) -> str:
    """A finding may quote a workbook, whose text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text).strip()
