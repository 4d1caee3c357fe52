"""Each lesson in docs/lesson.md, followed step by step in one workbook, with its answers checked."""

import csv
import json
import re
import shlex
from math import log, sqrt
from pathlib import Path

import nbclient
import nbformat
import pytest

from examples.make_lessons import NOTEBOOK, notebook
from tests import minimax
from tests.cli.running import xl_ttt
from tests.sheet.table import Table
from tests.tournament.test_folder import hand_in
from xl_ttt import analyse, match
from xl_ttt.sheet import names
from xl_ttt.sheet.cells import Area

LESSON = (Path(__file__).parents[1] / "docs" / "lesson.md").read_text("utf-8")
SOLUTION = re.sub("(?m)^> ", "", re.search("(?s)> ```python\n(.*?)> ```", LESSON)[1])
CORNERS, EDGES = (3, 7), (2, 4, 6, 8)


@pytest.fixture
def lab():
    """A new workbook, with time enough for the slowest machine."""
    return Table.ours(LabMaxSeconds=3_600)


def blocks(language):
    return iter(re.findall(f"```{language}\n(.*?)```", re.sub(r"(?m)^> ?", "", LESSON), re.DOTALL))


def whiskers(lab, square):
    """The ends of a move's whiskers, by the number of playouts."""
    head, *rows = (row[2:] for row in lab.rows("LabConvergence"))
    points = zip(head, *rows[4 * square - 4 : 4 * square - 1], strict=True)
    return {count: (rate - minus, rate + plus) for count, rate, minus, plus in points}


def clearance(lab, count):
    lowest_corner = min(whiskers(lab, square)[count][0] for square in CORNERS)
    return lowest_corner - max(whiskers(lab, square)[count][1] for square in EDGES)


def shown_for(lab, engine, square):
    row, column = divmod(square - 1, 3)
    return lab.rows(names.LAB_ENGINES[engine])[row][column]


def test_lesson_1(lab):
    # 1. Guess: nothing on the first screen gives the answer away.
    first_screen = str(lab.rows(Area("Lab", 1, 1, 18, 18)))
    assert "Corner or edge?" in first_screen
    assert not re.search(r"Right|Wrong|loses|draws|chose|\d%'", first_screen)

    # 2. Estimate.
    assert [count for count in whiskers(lab, 3) if clearance(lab, count) > 0] == [10_000]
    *_, lowest, highest = lab.rows("LabCloseUp")
    assert clearance(lab, 10_000) > 0.05 * (max(highest) - min(lowest)), "too small a part of the close-up"
    for square in CORNERS + EDGES:
        early, late = (high - low for low, high in map(whiskers(lab, square).get, (100, 10_000)))
        assert late / early == pytest.approx(0.1, abs=0.01)
        exact = lab.rows("LabConvergence")[4 * square][-1]
        assert exact == pytest.approx(7 / 12 if square in CORNERS else 11 / 20)

    # 3. Ask an exact search.
    steps_without_macros = lab.rows("LabIterations")
    lab.press("run_lab")
    assert re.fullmatch("Wrong: plays [37], which loses in 2", lab.rows("LabFlat")[3][0])
    assert {shown_for(lab, "alphabeta", square) for square in CORNERS} == {"loses in 2"}
    assert minimax.sound_moves("O.X.X...O", "O") == {7}
    assert [square for square, _, wins in minimax.replies("O.X.X.O.O", "O") if wins] == [4, 8]
    assert analyse(lab["LabGrid"], 1_000_000, engine="flat").move in CORNERS

    # 4. Let the simulations learn. tests/calc/test_lab.py checks that the sheet's formula agrees.
    assert lab.rows("LabIterations") == steps_without_macros
    assert next(number for number, path, *_ in lab.rows("LabIterations") if path != "root") == 7
    moves = [(visits, mean) for square, visits, mean in lab.rows("LabRoot") if square]
    selected = {}
    for constant in (0, 10):
        lab["LabTrialC"] = constant
        selected[constant] = max(moves, key=lambda move: move[1] + constant * sqrt(log(20) / move[0]))
    assert selected[0][1] == max(mean for _, mean in moves)
    assert selected[10][0] == min(visits for visits, _ in moves)
    for square in CORNERS:
        by_uct, by_flat = (int(shown_for(lab, engine, square).rstrip("%")) for engine in ("uct", "flat"))
        assert by_uct < by_flat - 15

    # 5. Repeat.
    lab["LabRepeats"] = 50
    lab.press("run_lab")
    assert (lab["LabTallySims"][::3], lab["LabTallyCs"][::3]) == ([30, 1_000], [0, 10])
    flat, uct, mcts = lab.rows("LabRightBySims")
    assert uct[0] < 0.9
    assert uct[-1] == 1
    assert flat[-1] < flat[0] - 0.2
    flat, (greedy, *moderate, even), mcts_by_c = lab.rows("LabRightByC")
    assert set(mcts + mcts_by_c) == {1}
    assert even < greedy < min(moderate)
    assert 0 <= even - flat[-1] < 0.15

    # 6. Go further.
    traps = 0
    for marks, player in minimax.unfinished_positions():
        rates = minimax.random_play_rates(marks, player)
        traps += all(rates[square] < max(rates.values()) for square in minimax.sound_moves(marks, player))
    assert f"only {traps} of the {len(minimax.unfinished_positions()):,} unfinished" in LESSON


def test_lesson_2(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XL_TTT_ENGINES", str(tmp_path / "engines.txt"))
    register, tournament = (shlex.split(block)[1:] for block in blocks("sh"))

    # Steps 1 to 3 are in the notebook's test, but for the seed that misses by chance.
    control = (lambda position, rng: rng.choice(position.legal_squares)), 20
    assert match(control, "uct:20", games=400, seed=0).interval[1] < 0.5

    # 4. Take it to the Lab.
    Path("mine.py").write_text(SOLUTION)
    assert xl_ttt(*register).returncode == 0
    assert lab["LabTallyEngines"][2] == "mcts"
    lab[lab.area("LabTallyEngines").cell(2, 0)] = "mine"
    lab["LabMatchPlayer"], lab["LabRepeats"] = "mine:100", 50
    lab.press("run_lab")
    _, uct, mine = lab.rows("LabRightBySims")
    assert mine[0] > uct[0]
    assert mine[1] > uct[1]
    assert sum(lab["LabMatchResult"][:3]) == lab["LabMatchGames"]

    # 5. Enter a tournament.
    hand_in(Path("handed-in"), {"ada.py": SOLUTION})
    standings = json.loads(xl_ttt(*tournament, "--json", "--workers", 1).stdout)["standings"]
    assert {row["name"]: row["forfeits"] for row in standings} == {"ada": 0, "uct:20": 0, "flat:20": 0}
    assert len(list(csv.DictReader(Path("games.csv").read_text().splitlines()))) == 3 * 2


def test_the_notebook_is_the_page_without_its_answers():
    shipped = nbformat.read(NOTEBOOK, as_version=4)
    assert shipped == notebook(), "run examples/make_lessons.py"
    text = "".join(cell.source for cell in shipped.cells)
    assert "Would a million playouts help?" in text
    assert not re.search(r"loses in 2|\.winner:|lab\.png", text)


def test_the_notebook_runs_in_a_kernel_and_bears_out_the_answers(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # neither the user's kernels nor their history
        monkeypatch.setenv(name, str(tmp_path))
    lessons = nbformat.read(NOTEBOOK, as_version=4)
    (exercise,) = (cell for cell in lessons.cells if "# Look for a winning square" in cell.source)
    exercise.source = exercise.source.replace("\nmatch(", f"{SOLUTION}\nmatch(")
    ran = nbclient.execute(lessons, cwd=tmp_path, timeout=600)
    outputs = [cell.outputs for cell in ran.cells if cell.cell_type == "code"]
    drawn = ["image/svg+xml" in shown[-1].get("data", ()) for shown in outputs]
    assert drawn == [True, False, True, True, False, False, False, True, False]
    _, estimates, exact, _, repeats, *matches, tournament = (
        "".join(each.get("text") or each.data["text/plain"] for each in shown) for shown in outputs
    )

    def are_apart(lines):
        ends = {
            int(square): (low, high) for square, low, high in re.findall(r"(\d):.* (.*)% to (.*)%", lines)
        }
        return min(float(ends[each][0]) for each in CORNERS) > max(float(ends[each][1]) for each in EDGES)

    assert list(map(are_apart, estimates.split("each move")[1:])) == [False, False, True]
    assert re.match("flat takes square [37]", exact)
    flat, uct, mcts, (greedy, usual, even) = (json.loads(line.split(":")[1]) for line in repeats.splitlines())
    assert (flat[2] < flat[0], uct[0] < uct[2], uct[2], mcts) == (True, True, 50, [50, 50, 50])
    assert flat[1] <= even < flat[1] + 10 < greedy < usual
    control, informed, outnumbered = (
        [*map(float, re.search(r"\((.*)% to (.*)%", each).groups())] for each in matches
    )
    assert control[0] < 50 < control[1]
    assert outnumbered[1] < 50 < informed[0]
    assert "playout:20" in tournament
    assert "forfeited" not in tournament
