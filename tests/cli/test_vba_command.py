import re
import sys
from pathlib import Path

from tests.validators.vba_checks import read_modules
from xl_ttt.hosts.bridge.wire import unescaped


def default_python():
    [literal] = re.findall('DEFAULT_PYTHON As String = "(.*)"', Path("out/TttRoutes.bas").read_text())
    return unescaped(literal)


def test_the_modules_are_the_workbooks_own_and_ready_to_import(xl_ttt, portable):
    assert xl_ttt("vba", "out", "--portable").refusal is None
    written = {path.stem: path.read_bytes().decode("ascii") for path in Path("out").glob("*.bas")}
    built = read_modules(portable)
    assert written == {name: text for name, text in built.items() if "VB_Base" not in text}
    for name, text in written.items():
        assert text.startswith(f'Attribute VB_Name = "{name}"\r\n')
        assert text.count("\n") == text.count("\r\n")
    assert built["GameSheet"].endswith(Path("out/Sheet.txt").read_bytes().decode())


def test_the_modules_name_this_python_whatever_its_path(xl_ttt, pretend):
    pretend(python='/Zoë "Z"/python')
    xl_ttt("vba", "out")
    assert default_python() == '/Zoë "Z"/python'


def test_a_file_that_differs_is_overwritten_only_by_force(xl_ttt):
    xl_ttt("vba", "out", "--portable")
    assert xl_ttt("vba", "out", "--portable").refusal is None
    assert "--force" in xl_ttt("vba", "out").refusal
    assert default_python() == "python"
    xl_ttt("vba", "out", "--force")
    assert default_python() == sys.executable


def test_a_file_in_place_of_the_folder_is_refused(xl_ttt, portable):
    assert str(portable) in xl_ttt("vba", portable).refusal
