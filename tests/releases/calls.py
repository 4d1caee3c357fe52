"""Calls of Python and of the command line, and what a release promised of each result.

Figures that retraining would move are reduced to their types, and a field or an option is kept only if the
release's manual names it. To add a release, list its calls in CALLS, and write its file from its real code:

    python -m tests.releases.calls CHECKOUT first > tests/releases/first.json
"""

import inspect
import json
import pkgutil
import re
import shlex
import sys
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

ONLY_FIRST = [  # the second release broke these
    'best_move(["XO ", " X ", "   "])',
    'best_move(["XX ", "   ", "OO "], 100, player="O")',
    'best_move(["X   ", "X  O", "X  O", "    "], 200)',
    'best_move([row.ljust(15) for row in ["OXXXX", "", "O O O", *[""] * 12]], 50)',
    'len(analyse([" " * 9] * 9, 10).moves)',
]

SINCE_FIRST = [
    'best_move([["X", "O", "X"], ["O", " ", " "], [" ", " ", "O"]], 1000)',
    'best_move((("x", "x", None), ("o", "", "-"), ("_", ".", " ")))',
    'best_move("XXX/OO./...")',
    'best_move("XX../O.../..../....", 200, win_length=3, seed=None, seconds=30)',
    *(f'best_move("XX./OO./...", 300, engine="{name}", exploration=2)' for name in ("mcts", "uct", "flat")),
    '[(each.verdict, each.distance) for each in analyse("XO./.X./...", engine="alphabeta").moves]',
    'fields(analyse("XX./OO./...", player="O").of(6), "square win_rate verdict distance verdict_text")',
    'kinds(fields(analyse("X../.../..."), "player move moves ranking simulations nodes timed_out"))',
    'fields(analyse("XXX/OO./..."), "move moves ranking")',
    'analyse("X.../..../..../....", 60, seed=3) == analyse("X.../..../..../....", 60, seed=3)',
    'fields(Position.read(".XO/.X./XOO").play(6), "player empty_squares finished winner")',
    'analyse("XXX/.../...")',
    'analyse("XO/.../...")',
    'analyse("XQ./.../...")',
    'analyse(".../.../...", 0)',
    'analyse(".../.../...", engine="deep")',
    'issubclass(Refusal, ValueError)',
    "parameters(analyse)",
    "parameters(best_move)",
    *(f"xl-ttt {command} --help" for command in ("play", "new", "move", "analyse", "doctor", "vba", "web")),
    "xl-ttt analyse XX./OO./... --json",
    "xl-ttt analyse XX./OO./... --player O --engine uct --sims 200 --seed 4 --seconds 30 --json",
    "xl-ttt analyse XXX./OO../..../.... --win-length 3 --json",
    "xl-ttt analyse XXX/.../...",
    "xl-ttt new a.xlsm --portable && xl-ttt move a.xlsm --square 1 -o b.xlsm --sheet Game --json"
    " && xl-ttt move b.xlsm --sheet Game && xl-ttt new a.xlsm",
    "xl-ttt move missing.xlsx",
    "xl-ttt vba modules --portable",
]  # fmt: skip

SINCE_SECOND = [
    'best_move("h8g8i8a1j8o1k8", 50)',
    'best_move("9x9: a1 a9 b1 c9 c1 e9 d1", 50)',
    'best_move("X|X| \\n-+-+-\\nO| | \\n-+-+-\\n | | ")',
    'best_move(list("XX O     "))',
    "best_move([[1, 1, 0], [2, 0, 0], [0, 0, 0]])",
    'analyse("XO./.../...", engine=lambda position, simulations, rng: position.empty_squares[-1]).move',
    'best_move("XX./OO./...", 200, engine="uct", playout=lambda position, rng: position.empty_squares[0])',
    'kinds(analyse("X../.../...", 50, engine="uct").records())',
    'kinds(fields(analyse("XX./OO./..."), "line"))',
    'analyse("XO./.../...", 10).position == Position.read("XO./.../...")',
    'fields(Position.empty().shape, "rows columns win_length lines")',
    "Position.empty().play(5).mark_at(5)",
    'kinds(fields(match("uct:20", "flat:20", games=2, size=3, seed=0), "wins draws losses score interval"))',
    'kinds(fields(match("uct:20", "flat:20", games=2).games[0], "moves forfeit"))',
    'kinds(trace("O../.X./..O", 20).picture(25).svg)',
    'len(match("uct:5", "flat:5", games=2, size=4, openings=["b2 c3"], workers=1).games)',
    'isinstance(Program("python", info={"max_node": 30000}), Program)',
    *(f"xl-ttt {command} --help" for command in ("export", "match", "brain", "engine add")),
    "xl-ttt analyse h8g8i8a1j8o1k8 --sims 50 --json",
    "xl-ttt export h8g8i8a1j8o1 a.psq && xl-ttt move a.psq --square k8 -o b.sgf --json"
    " && xl-ttt export h8 b.sgf",
    "xl-ttt export a1,a5,b1,c5,c1 a.sgf --size 5 --win-length 4 && xl-ttt analyse a.sgf --sims 20 --json",
    "xl-ttt match alphabeta mcts --games 2 --workers 1 --csv games.csv --json",
    "xl-ttt match uct:10 flat:10 mcts:10 --games 2 --workers 1 --json",
]  # fmt: skip

SINCE_THIRD = [
    'best_move("112233", rule="gravity")',
    'best_move("c8 b8 d8 a1 e8 a3 f8 a5 h8 o1 m2 o2 m4 o3 m6 o4", 50, rule="standard")',
    'fields(Position.read("4453", rule="gravity"), "rule player legal_squares")',
    'len(Position.read("h8a1i8a3g9a5g10o1", rule="renju").legal_squares)',
    'fields(Position.empty(9, rule="renju").shape, "rows columns win_length")',
    'analyse("XO./.../...", rule="caro")',
    'len(match((lambda position, rng: position.legal_squares[0], 5), "Easy", games=2, rule="gravity").games)',
    'sorted(row.name for row in round_robin(["uct", "flat", "mcts"], games=2, simulations=5).standings)',
    'kinds(fields(round_robin(["uct", "flat"], games=2, size=4, simulations=5, seconds=30).standings[0],'
    ' "name wins draws losses score interval forfeits first_forfeit withdrawn seconds_a_move"))',
    '[hasattr(round_robin(["uct:5", "flat:5"], games=2), name) for name in ("cross_table", "logs")]',
    'trace("O../.X./..O", 21, exploration=1.414).picture(4 * 20).svg[:4]',
    *(f"xl-ttt {command} --help" for command in ("add", "review")),
    "xl-ttt analyse 112233 --rule gravity --sims 50 --json",
    "xl-ttt review 1,2,5,9,7,4,3 --size 3 --json",
    "xl-ttt export h8i9 a.sgf --rule renju && xl-ttt analyse a.sgf --game 1 --sims 20 --exploration 1",
    "xl-ttt match uct flat Easy --sims 5 --rule gravity --games 2 --workers 1 --json",
]  # fmt: skip

CALLS = {
    "first": SINCE_FIRST + ONLY_FIRST,
    "second": SINCE_FIRST + SINCE_SECOND,
    "third": SINCE_FIRST + SINCE_SECOND + SINCE_THIRD,
}
FORCED = ("player", "move", "board")


def fields(value, names):
    return {name: getattr(value, name) for name in names.split()}


def kinds(value):
    """The keys and the types. Of a list, those of its first item."""
    if hasattr(value, "win_rate"):
        value = {**value._asdict(), **fields(value, "simulations win_rate")}
    if isinstance(value, dict):
        return {key: kinds(item) for key, item in value.items()}
    return [*map(kinds, value[:1])] if isinstance(value, list | tuple) else type(value).__name__


def parameters(function):
    """Where each may be given without its name, and whether it must be given at all."""
    return {
        each.name: [place if each.kind is each.POSITIONAL_OR_KEYWORD else None, each.default is each.empty]
        for place, each in enumerate(inspect.signature(function).parameters.values())
    }


def result_of(call):
    """Commands write their files in the current folder."""
    import xl_ttt
    from xl_ttt.rules import Position
    from xl_ttt.search.uct import trace

    if call.startswith("xl-ttt "):
        return [_result_of_command(command) for command in call.split(" && ")]
    names = {name: getattr(xl_ttt, name) for name in xl_ttt.__all__} | {"Position": Position, "trace": trace}
    try:
        return json.loads(json.dumps(eval(call, globals() | names)))
    except xl_ttt.Refusal:
        return "Refusal"


def _result_of_command(command):
    from tests.cli.running import xl_ttt

    done = xl_ttt(*shlex.split(command)[1:])
    result = {"exit": done.returncode, "error lines": len(done.stderr.splitlines())}
    if command.endswith("--help"):
        return result | dict.fromkeys(re.findall(r"(?<![\w-])--?[a-z][\w-]*", done.stdout), "option")
    if command.endswith("--json"):
        printed = json.loads(done.stdout)
        result |= kinds(printed) | {key: printed[key] for key in FORCED if key in printed}
    return result | {path.name: "written" for path in sorted(Path().iterdir())}


def _manual(checkout):
    files = [checkout / "README.md", *checkout.glob("docs/*.md"), *checkout.glob("examples/*.py")]
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _documented(result, words):
    """Without the fields and the options that are not among the manual's words."""
    if isinstance(result, list):
        return [_documented(item, words) for item in result]
    if isinstance(result, dict):
        return {
            key: _documented(item, words)
            for key, item in result.items()
            if key in words or key in ("exit", "error lines") or item == "written"
        }
    return result


def _documented_paths(text):
    """Those that the manual and the examples import or name."""
    paths = set(re.findall(r"xl_ttt(?:\.\w+)+", text))
    for module, names in re.findall(r"from (xl_ttt[\w.]*) import (\w+(?:, \w+)*)", text):
        paths.update(f"{module}.{name}" for name in names.split(", "))
    for path in sorted(paths):
        with suppress(AttributeError):  # a file's name, such as xl_ttt.applescript
            pkgutil.resolve_name(path)
            yield path


def _write_release(checkout, release):
    sys.path.insert(0, str(checkout))
    manual, results = _manual(checkout), {}
    code = " ".join(re.findall(r"(?s)```.*?```|`[^`]*`", manual))
    words = set(re.findall(r"[\w-]+", code))
    for call in CALLS[release]:
        with TemporaryDirectory() as folder, chdir(folder):
            results[call] = _documented(result_of(call), words)
    assert Path(sys.modules["xl_ttt"].__file__).is_relative_to(checkout)
    lines = ",\n".join(f"{json.dumps(call)}: {json.dumps(result)}" for call, result in results.items())
    print(f'{{"paths": {json.dumps(list(_documented_paths(manual)))},\n"calls": {{\n{lines}\n}}}}')


if __name__ == "__main__":
    _write_release(Path(sys.argv[1]).resolve(), sys.argv[2])
