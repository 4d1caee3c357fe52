"""A new setting and a new button, added to a copy of the package as docs/architecture.md says."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from tests.builder.test_workbook import unzipped
from tests.hosts.lite.addin import pasted_code, settings, shapes
from tests.validators import package_checks
from xl_ttt.builder.vba.saved import read_modules

GAMES = ("Game", "Five in a row", "Four in a row")
# Each entry goes first in its table, where it would upset anything that relies on their order.
EDITS = {
    "game/settings.py": (
        "SETTINGS = {\n",
        '"patience": Setting("Patience", Between(1, 99), "Turns to wait"),\n',
    ),
    "game/computer.py": ("    seconds: float = DEFAULT_SECONDS\n", "    patience: int = 7\n"),
    "sheet/actions.py": ("ACTIONS = {\n", '"wait": Action("Wait", "WaitTurns", buttons.wait, 7),\n'),
    "sheet/buttons.py": (
        "from xl_ttt.sheet.outcome import Outcome, Press\n",
        "def wait(batch, press): return Outcome(f'Waited {inputs.read_computer(batch.scope).patience}.')\n",
    ),
}
BUILD_AND_PRESS = """
from pathlib import Path
from xl_ttt.builder.lite import build_lite
from xl_ttt.builder.workbook import build
from xl_ttt.hosts.file import play_in_file

for name, data in (("game.xlsm", build()), ("lite.xlsx", build_lite())):
    Path(name).write_bytes(data)
    play_in_file(Path(name), action="wait", sheet="Four in a row")
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(Path(__file__).parents[2] / "xl_ttt", folder / "xl_ttt")
    for name, (line, addition) in EDITS.items():
        source = (package / name).read_text("utf-8")
        (package / name).write_text(source.replace(line, line + addition), "utf-8")
    subprocess.run([sys.executable, "-c", BUILD_AND_PRESS], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("name", ["game.xlsm", "lite.xlsx"])
def test_every_game_has_the_new_setting_and_the_new_action_reads_it(built, name):
    book = openpyxl.load_workbook(built / name)

    def cell(title, name):
        defined = book[title].defined_names.get(name) or book.defined_names[name]
        return book[title][defined.value.rpartition("!")[2].replace("$", "")]

    assert [cell(title, "Patience").value for title in GAMES] == [7] * 3
    assert cell("Four in a row", "Status").value == "Waited 7."


def test_the_new_button_runs_a_macro_that_sends_its_action(built):
    modules = read_modules(built / "game.xlsm")
    assert re.search(r'Sub WaitTurns\(\)\s+Press "wait"', modules["TttMacros"])
    assert " Patience " in modules["TttBridge"]
    assert list(package_checks.buttons(built / "game.xlsm")) == []
    assert sum(part.count(b'macro="[0]!WaitTurns"') for part in unzipped(built / "game.xlsm").values()) == 3


def test_lite_gets_a_script_for_the_new_button_and_the_others_keep_their_cells(built):
    code = settings(built / "lite.xlsx")["main.py"]
    for title in GAMES:
        links = shapes(built / "lite.xlsx", title)
        assert f'button="[Wait]{links.pop("Wait")}"' in code
        assert len(links) == 7
        assert all(f'button="[{caption}]{link}"' in pasted_code() for caption, link in links.items())
