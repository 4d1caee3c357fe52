"""What the workflow asks of Excel beyond `xl-ttt doctor --live`, which is content with the bridge.

Excel must know each button's macro, also where `add` has put ours beside one that Excel itself saved,
and every step of the trial must go through xlwings.
"""

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from xlsxwriter import Workbook

from xl_ttt.builder.editing.add import add_engine
from xl_ttt.builder.editing.buttons import PLAYING
from xl_ttt.builder.vba.binary import VbaFile
from xl_ttt.builder.workbook import build
from xl_ttt.install.addin import find_addin
from xl_ttt.install.doctor.live.excel import Excel
from xl_ttt.install.doctor.live.runner import Failed, Value
from xl_ttt.install.doctor.live.steps import steps
from xl_ttt.install.interpreter import interpreter
from xl_ttt.install.machine import this_machine
from xl_ttt.sheet.actions import ACTIONS

THROUGH_XLWINGS = "Buttons use xlwings and formulas use xlwings."
OWN_CAPTION, OWN_MACRO = "My own", "Greet"
MSO_FORM_CONTROL, MSO_TEXT_BOX, XL_BUTTON_CONTROL = 8, 17, 0


class Trial(Excel):
    def ask(self, verb: str, *arguments: Value) -> list[Value]:
        """The steps ask this of a runner. Here the workflow's time limit ends an Excel that hangs."""
        return getattr(self, verb)(*arguments) or []

    def add_own_button(self) -> None:
        button = self._book.sheets.active.api.Shapes.AddFormControl(XL_BUTTON_CONTROL, 500, 10, 90, 24)
        button.OnAction = OWN_MACRO
        button.TextFrame.Characters().Text = OWN_CAPTION

    def buttons(self) -> set[tuple[str, str]]:
        """Each button's caption and macro. Excel may put the workbook's name before a macro's."""
        return {
            (shape.TextFrame.Characters().Text, shape.OnAction.rpartition("!")[2])
            for sheet in self._book.api.Worksheets
            for shape in sheet.Shapes
            if shape.Type in (MSO_FORM_CONTROL, MSO_TEXT_BOX) and shape.OnAction
        }


def faults_after_add(excel: Trial, folder: Path) -> Iterator[str]:
    own, added = folder / "own.xlsm", folder / "added.xlsm"
    project = VbaFile()
    project.add_sheet("Sheet1")
    project.write("Module1", f'Attribute VB_Name = "Module1"\r\nSub {OWN_MACRO}()\r\nEnd Sub\r\n')
    with Workbook(own) as workbook:
        workbook.add_worksheet()
        workbook.add_vba_project(BytesIO(project.to_bytes()), is_stream=True)
    excel.open(str(own))
    excel.add_own_button()
    excel.save()
    add_engine(own, added, grid="B3:D5", interpreter=interpreter())
    ours = {(action.caption, action.macro) for action in PLAYING}
    yield from faults_in(excel, added, {(OWN_CAPTION, OWN_MACRO), *ours})


def faults_in(excel: Trial, book: Path, buttons: set[tuple[str, str]]) -> Iterator[str]:
    trial = steps(book, None)
    excel.open(str(book))
    for subject, take in trial:
        try:
            take(excel)
        except Failed as fault:
            yield f"{book.name}, {subject}: {fault}"
        # The VBA changes to the bridge if xlwings fails, so the route is asked after each step.
        [route] = excel.run("PYTHONROUTE")
        if not str(route).startswith(THROUGH_XLWINGS):
            yield f"{book.name}, {subject}: {route}"
        # The last step saves and reopens, so the buttons are read both before and after that.
        if (found := excel.buttons()) != buttons:
            yield f"{book.name}, {subject}: missing {[*buttons - found]}, extra {[*found - buttons]}"


def main(folder: Path) -> None:
    fresh = folder / "fresh.xlsm"
    fresh.write_bytes(build(interpreter=interpreter()))
    excel = Trial(str(find_addin(this_machine()) or ""))
    excel.start()
    try:
        faults = [
            *faults_in(excel, fresh, {(action.caption, action.macro) for action in ACTIONS.values()}),
            *faults_after_add(excel, folder),
        ]
    finally:
        excel.quit()
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
