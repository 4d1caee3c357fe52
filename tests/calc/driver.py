"""LibreOffice Calc on a screen of its own, worked with a real mouse.

    with start_calc(folder) as calc:
        calc.open(path)
        calc.click("Make Move")
        calc.wait_for(lambda: "your turn" in calc.text("Status"))
        calc.screenshot(folder / "game.png")

A place is a defined name, or an address on the sheet in view. Each test runs on both of VERSIONS;
`-k installed` or `-k backport` picks one. Each Calc has its own display, home, profile and pipe, so several
can run at once. Every call waits for a running macro to end, so a test never sees half a turn.
"""

import json
import os
import select
import signal
import subprocess
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

from tests import programs
from xl_ttt.search.own.processes import Process

SCREEN = (1366, 768)
PATIENCE = 90  # seconds; an error box blocks Calc for ever, and a busy machine for a good while
DOUBLE_CLICK_SECONDS = 0.6  # a click that comes again sooner counts as part of the one before
SYSTEM_PYTHON = "/usr/bin/python3"
VERSIONS = ("installed", "backport")  # on Debian 12 these are 7.4 and, from .ci/install-calc, 25.2

_SETTINGS = {
    "Office.Common/Misc": {"ShowTipOfTheDay": "false", "FirstRun": "false", "UseLocking": "false"},
    "Setup/Product": {"ooSetupLastVersion": "99.9"},  # no "first time" banner
    "Office.Linguistic/SpellChecking": {"IsSpellAuto": "false"},
}

# Openbox would hold each click back until it had looked at it, and keys that came later would overtake it.
_NO_MOUSE_BINDINGS = '<openbox_config xmlns="http://openbox.org/3.4/rc"><mouse/></openbox_config>'


class Calc:
    def __init__(self, remote, environment, folder):
        self._remote, self._environment, self._folder = remote, environment, folder
        self.home, self.stuck = Path(environment["HOME"]), False
        self._clicked = set()

    @property
    def version(self):
        """Such as (25, 2)."""
        return tuple(map(int, self._ask("version").split(".")[:2]))

    def open(self, path, macros=True):
        """Replace the workbook on the screen, without saving the old one."""
        self.settle()
        self._ask("open", str(Path(path).resolve()), macros, SCREEN)
        self.wait_for(lambda: self._ask("is_placed", SCREEN))
        self.settle()

    def save(self):
        """Press Ctrl+S, and keep the file's format if Calc asks."""
        saves = self._ask("saves")
        self.key("ctrl+s")
        self.wait_for(lambda: self._ask("saves") > saves or self.has_dialog())
        if self._ask("saves") == saves:
            self.key("Return")
            self.wait_for(lambda: self._ask("saves") > saves)
        self.settle()

    def save_as(self, path):
        """As .xlsm, .xlsx or .ods, by the path's ending."""
        self.settle()
        self._ask("save_as", str(Path(path).resolve()))

    def add_sheet(self, name, index):
        self._ask("add_sheet", name, index)

    def rename_sheet(self, old, new):
        self._ask("rename_sheet", old, new)

    def add_comment(self, place, text):
        self._ask("add_comment", place, text)

    def show(self, sheet):
        self._ask("show", sheet)
        self.settle()

    def values(self, place):
        """Rows of numbers and text, with "" for a blank and None for an error."""
        return self._ask("values", place)

    def value(self, place):
        return self.values(place)[0][0]

    def formulas(self, place):
        return self._ask("formulas", place)

    def text(self, place):
        return self._ask("text", place)

    def board(self, place="Grid"):
        return "/".join("".join(mark or "." for mark in row) for row in self.values(place))

    def enter(self, place, text, down=0, across=0):
        """As if typed: a number, a date or a formula is taken for one. Arguments are split by ";"."""
        self.settle()
        self._ask("enter", place, str(text), down, across)

    def select(self, place, down=0, across=0):
        self._ask("select", place, down, across)

    def type(self, text):
        """Real key presses. The cell stays in editing unless the text ends in a new line."""
        self._press("type", "--", text.replace("\n", "\r"))

    def key(self, *keys):
        """By X's names, such as "Return", "Down" or "ctrl+z"."""
        self._press("key", *keys)

    def enter_array(self, place, formula):
        self.settle()
        self._ask("enter_array", place, formula)

    def find_formula(self, part):
        """The address of the first cell whose formula holds this text."""
        return self._ask("find_formula", part)

    def run(self, macro, *arguments):
        """Call MODULE.MACRO without the mouse, and wait for it."""
        return self._ask("run", macro, arguments)

    def click(self, caption, times=1):
        self.click_at(self.button_point(caption), times)

    def double_click(self, place, down=0, across=0):
        self.click_at(self.cell_point(place, down, across), 2)

    def cell_point(self, place, down=0, across=0):
        self.settle()  # a key may still be scrolling the sheet
        return self._ask("cell_point", place, down, across)

    def button_point(self, caption):
        self.settle()
        return self._ask("button_point", caption)

    def click_at(self, point, times=1):
        self.settle()
        if tuple(point) in self._clicked:
            time.sleep(DOUBLE_CLICK_SECONDS)
        self.click_at_once(point, times)

    def click_at_once(self, point, times=1):
        """Whatever Calc is doing."""
        self._clicked.add(tuple(point))
        self._run("xdotool", "mousemove", *point, *["mousedown", 1, "mouseup", 1] * times)

    def has_dialog(self):
        return self._ask("has_dialog")

    def dismiss_message(self):
        """Wait for a message box, close it, and return its text."""
        return self.wait_for(lambda: self._ask("dismiss_message"))

    def settle(self):
        """Wait until Calc has nothing left to do."""
        self._ask("settle")

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            if time.monotonic() > deadline:
                self._give_up("what was awaited never happened")
            time.sleep(0.01)
        return result

    def screenshot(self, path):
        self._run("xdotool", "mousemove", SCREEN[0], SCREEN[1])
        self.settle()
        self._run(programs.need("import"), "-window", "root", path)

    def colour_at(self, point):
        """The colour that is really on the screen, such as "srgb(255,255,255)"."""
        self.settle()
        crop = "1x1+{}+{}".format(*point)
        return self._run(
            programs.need("import"), "-window", "root", "-crop", crop, "-format", "%[pixel:p]", "info:"
        )

    def _press(self, *keys):
        self.settle()
        self.wait_for(lambda: self._ask("has_focus"))  # no window has it just after one has opened or closed
        self._run("xdotool", *keys)

    def _ask(self, *call):
        print(json.dumps(call), file=self._remote.stdin, flush=True)
        if not select.select([self._remote.stdout], [], [], PATIENCE)[0]:
            self._give_up(f"Calc did not answer {call}")
        answer = json.loads(self._remote.stdout.readline() or self._give_up(f"Calc crashed at {call}"))
        if "error" in answer:
            raise RuntimeError(f"{call}: {answer['error']}")
        return answer["result"]

    def _give_up(self, reason):
        self.stuck = True
        picture = self._folder / "stuck.png"
        self._run(programs.need("import"), "-window", "root", picture)
        raise TimeoutError(f"{reason}; the screen is in {picture}")

    def _run(self, *command):
        return subprocess.check_output(
            list(map(str, command)), env=self._environment, text=True, timeout=PATIENCE
        )


def find_soffice(version):
    installed = programs.need("soffice")
    if version == "installed":
        return installed
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "xl-ttt", "calc")
    if not (cache / "ready").exists():
        programs.missing("the newer LibreOffice is not installed: run .ci/install-calc")
    return str(cache / "root" / "usr" / "bin" / "soffice")


@contextmanager
def start_calc(folder, path=None, version="installed"):
    """`folder` takes Calc's private profile. `path` is the PATH on which Calc looks for Python."""
    soffice, folder = find_soffice(version), Path(folder).resolve()
    _write_profile(folder / "profile")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    with (
        start_screen(folder, path) as environment,
        connect([soffice, profile, "--norestore"], environment, folder) as calc,
    ):
        yield calc


@contextmanager
def start_screen(home, path=None):
    """The environment of a user who has this home, and an empty screen."""
    xvfb, openbox, _ = (programs.need(name) for name in ("Xvfb", "openbox", "xdotool"))
    command = [xvfb, "-displayfd", "1", "-screen", "0", "{}x{}x24".format(*SCREEN), "-nolisten", "tcp"]
    with _process(command, stdout=subprocess.PIPE) as screen:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")} | {
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            "SAL_USE_VCLPLUGIN": "gen",
            "HOME": str(home),
            "TMPDIR": str(home),
            "LC_ALL": "C.UTF-8",
            "PATH": path or os.environ["PATH"],
        }
        (settings := Path(home, "openbox.xml")).write_text(_NO_MOUSE_BINDINGS)
        with _process([openbox, "--config-file", settings], env=environment):
            yield environment


@contextmanager
def connect(soffice, environment, folder):
    """Drive the LibreOffice that this command starts, or the one that is running with the same profile."""
    # Each version has its own `uno`: an older one hangs up at the first type that it does not know.
    uno = {"PYTHONPATH": str(Path(soffice[0]).parents[1] / "lib" / "python3" / "dist-packages")}
    has_uno = [SYSTEM_PYTHON, "-c", "import uno"]
    if not os.path.exists(SYSTEM_PYTHON) or subprocess.run(has_uno, env=uno).returncode:
        programs.missing("python3-uno is not installed")
    pipe = f"xl_ttt_{uuid.uuid4().hex}"
    script = [SYSTEM_PYTHON, str(Path(__file__).with_name("remote.py")), pipe]
    with (
        _process([*soffice, f"--accept=pipe,name={pipe};urp;", "--nologo", "--nodefault"], env=environment),
        _process(script, env=uno, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as remote,
    ):
        yield Calc(remote, environment, folder)


@contextmanager
def join_calc(title, soffice, environment, folder):
    """Drive the Calc that another program is opening, once its window shows. Then quit without saving."""
    search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", f"^{title}", "getwindowpid"]
    process = Path(
        "/proc", subprocess.check_output(search, env=environment, text=True, timeout=PATIENCE).strip()
    )

    def has_quit():
        question = [
            "xdotool",
            "search",
            "--onlyvisible",
            "--name",
            "^Save Document",
            "key",
            "--window",
            "0",
            "alt+n",
        ]
        subprocess.run(question, env=environment, capture_output=True, timeout=PATIENCE)
        return not process.exists()

    try:
        with connect(soffice, environment, folder) as calc:
            calc.wait_for(lambda: calc._ask("adopt"))
            calc.settle()
            yield calc
            calc.key("ctrl+q")
            calc.wait_for(has_quit)
    finally:
        if process.exists():
            os.kill(int(process.name), signal.SIGKILL)


@contextmanager
def _process(command, stdout=subprocess.DEVNULL, **options):
    with Process(command, stdout=stdout, stderr=subprocess.DEVNULL, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()  # so that Xvfb takes its socket away
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.end()


def _write_profile(profile):
    items = "".join(
        f'<item oor:path="/org.openoffice.{node}"><prop oor:name="{name}">'
        f"<value>{value}</value></prop></item>"
        for node, settings in _SETTINGS.items()
        for name, value in settings.items()
    )
    (profile / "user").mkdir(parents=True, exist_ok=True)
    (profile / "user" / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
