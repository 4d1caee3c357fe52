from itertools import count

import pytest

from tests import minimax
from tests.sheet.table import Table
from xl_ttt import match
from xl_ttt.game import lab
from xl_ttt.sheet import names
from xl_ttt.sheet.host import Snapshot

QUICK = {"LabNumSim": 100, "LabRepeats": 0, "LabMatchGames": 0, "LabMaxSeconds": 3_600}
RELEASED_NAMES = (
    "LabGrid", "LabPlayer", "LabNumSim", "LabSeed", "LabExploration", "LabStatus", "LabMcts", "LabUct",
    "LabFlat", "LabAlphaBeta", "LabConvergence", "LabIterations", "LabRoot",
)  # fmt: skip


def run(**values):
    table = Table.ours(**QUICK | values)
    table.press("run_lab")
    return table


def test_flat_is_wrong_on_the_position_that_it_opens_with():
    table = run(LabNumSim=10_000)
    assert table["LabStatus"].startswith("On O../.X./..O with X to move, flat chose")
    marks = {engine: table.rows(name)[3][0][:5] for engine, name in names.LAB_ENGINES.items()}
    assert marks == {"mcts": "Right", "uct": "Right", "flat": "Wrong", "alphabeta": "Right"}


def test_the_root_table_adds_up_the_iterations_shown():
    table = run()
    results = [row[4].split(": ")[1].split(" scores ") for row in table.rows("LabIterations")]
    for square, visits, mean in table.rows("LabRoot")[:6]:
        scores = [{"1": 1, "½": 0.5, "0": 0}[score] for move, score in results if move == f"X{square}"]
        assert (visits, mean) == (len(scores), pytest.approx(sum(scores) / len(scores)))


def test_a_taken_square_has_no_curve():
    rows = run().rows("LabConvergence")
    assert rows[1] == ["(1 cannot be played)", "win rate", *[None] * 10]
    assert rows[8][1:] == ["exact value", *[pytest.approx(0.55)] * 10]


@pytest.mark.parametrize("board", ["O../.X./..O", ".../.../...", "XX./OO./...", "XOX/XOO/OX."])
def test_the_close_up_is_held_open_about_zero_for_every_bar(board):
    table = run(LabGrid=board)
    *gaps, lowest, highest = table.rows("LabCloseUp")
    figures = [row[-4:] for row in table.rows("LabConvergence")[1:]]
    exact = minimax.random_play_rates(board.replace("/", ""), "X")
    average = float(sum(exact.values()) / len(exact))
    for square, row in enumerate(gaps, 1):
        rates, minus, plus, _ = figures[4 * square - 4 : 4 * square]
        if square not in exact:
            assert row == [None] * 4
            continue
        assert row == pytest.approx([rate - average for rate in rates])
        for gap, below, above, low, high in zip(row, minus, plus, lowest, highest, strict=True):
            assert low - 1e-9 <= gap - below <= gap + above <= high + 1e-9
    assert min(lowest) <= 0 <= max(highest)


def test_a_tally_asks_the_engines_in_its_headings_and_skips_a_blank():
    table = Table.ours(**QUICK | {"LabRepeats": 10, "LabSimsForC": 1})
    table.host.fill(table.area("LabTallyEngines"), [["AlphaBeta"], [None], ["flat"]])
    table.host.fill(table.area("LabTallySims"), [[1, None, 100_000, None]])
    table.press("run_lab")
    exact, nobody, (guessing, _, sure, _) = table.rows("LabRightBySims")
    assert (exact, nobody, sure) == ([1, None, 1, None], [None] * 4, 0)
    assert 0 < guessing < 1
    assert table.rows("LabRightByC")[2] == [guessing] * 4


def test_a_seed_replays_the_whole_lab_and_another_changes_it():
    def results(seed):
        table = run(LabSeed=seed, LabRepeats=3, LabMatchGames=4)
        return [table[name] for name in names.LAB if name not in names.LAB_INPUTS]

    assert results(5) == results(5) != results(6)


def test_a_tally_that_runs_out_of_time_counts_its_whole_rounds_and_says_how_many(monkeypatch):
    whole = run(LabRepeats=2)
    # Each look at the clock takes 20 s. The charts and engines take 21 looks, and a round 42.
    monkeypatch.setattr(lab, "perf_counter", count(step=20).__next__)
    cut = run(LabRepeats=10_000, LabMaxSeconds=2_500)
    assert cut["LabStatus"].endswith("; time ran out, so the tally has 2 of its 10,000 repeats.")
    assert "time ran out" not in whole["LabStatus"]
    assert [cut[name] for name in ("LabRightBySims", "LabRightByC")] == [
        whole[name] for name in ("LabRightBySims", "LabRightByC")
    ]


def test_with_no_time_left_it_still_answers_and_says_what_is_unfinished(monkeypatch):
    monkeypatch.setattr(lab, "perf_counter", count(step=20).__next__)
    table = run(LabNumSim=100_000, LabRepeats=5, LabMatchGames=3, LabMaxSeconds=1)
    for part in ("the charts stop early", "uct stopped early", "0 of its 3 games", "0 of its 5 repeats"):
        assert part in table["LabStatus"]
    assert table.rows("LabAlphaBeta")[3][0].startswith("Right")
    assert set(table["LabRightBySims"] + table["LabCloseUp"] + table["LabMatchResult"]) == {None}


def test_the_match_is_the_one_that_python_plays_with_the_same_seed():
    table = run(LabMatchPlayer="AlphaBeta", LabMatchOpponent="flat:5", LabMatchGames=12, LabSeed=3)
    expected = match("alphabeta", "flat:5", games=12, seed=3, workers=1)
    *figures, interval = table["LabMatchResult"]
    assert figures == [expected.wins, expected.draws, 0, expected.score]
    assert interval == "{:.0%} to {:.0%}".format(*expected.interval)
    assert expected.wins > 6


def test_a_match_that_runs_out_of_time_counts_only_finished_games(monkeypatch):
    monkeypatch.setattr(lab, "perf_counter", count(step=20).__next__)
    players = {"LabMatchPlayer": "alphabeta", "LabMatchOpponent": "alphabeta"}
    table = run(**players, LabMatchGames=10_000, LabMaxSeconds=1_300)  # 21 looks, then 18 a game
    assert table["LabStatus"].endswith("the match has 2 of its 10,000 games.")
    assert table["LabMatchResult"][:3] == [0, 2, 0]


def test_a_match_of_endless_searches_ends_at_the_time_limit():
    table = run(LabMatchPlayer="uct:10000000", LabMatchGames=2, LabMaxSeconds=0.2)
    assert "the match has 0 of its 2 games" in table["LabStatus"]


def test_a_match_may_be_of_four_in_a_row():
    players = {"LabMatchPlayer": "mcts:20", "LabMatchOpponent": "flat:1"}
    table = run(**players, LabMatchGame="four in a row", LabMatchGames=2, LabSeed=3)
    expected = match(*players.values(), games=2, seed=3, rule="gravity", workers=1)
    assert table["LabMatchResult"][:3] == [expected.wins, expected.draws, expected.losses] == [2, 0, 0]


def test_under_gravity_the_engines_rate_only_the_squares_that_a_mark_can_reach():
    table = run(LabRule="gravity", LabGrid=".../X../XOO")
    for name in names.LAB_ENGINES.values():
        labels = [label for row in table.rows(name)[:3] for label in row]
        assert [square for square, label in enumerate(labels, 1) if label not in (None, "X", "O")] == [
            1,
            5,
            6,
        ]
    assert table.rows("LabAlphaBeta")[3][0] == "Right: plays 1, which wins in 1"


def test_the_chart_of_two_moves_has_the_best_and_the_worst_in_random_play():
    table = run()
    rows = table.rows("LabConvergence")
    assert table.rows("LabTwoMoves") == rows[9:13] + rows[29:33]
    assert [row[-1] for row in table.rows("LabTwoMoves")[3::4]] == pytest.approx([7 / 12, 11 / 20])


@pytest.mark.parametrize("cell", ["LabMatchOpponent", "LabTallyEngines"])
def test_a_registered_engine_that_sleeps_is_stopped_and_named(register, cell, monkeypatch):
    register("sleepy", "import time\ndef engine(position, simulations, rng): time.sleep(3600)")
    table = Table.ours(**QUICK | {"LabMatchGames": int(cell == "LabMatchOpponent"), "LabRepeats": 1})
    table[cell], table["LabMaxSeconds"] = "sleepy", 0.5
    monkeypatch.setattr(lab, "perf_counter", float)  # the clock stands, so that the engine is reached
    monkeypatch.setattr("xl_ttt.search.own.running.GRACE_SECONDS", 0.1)
    assert table.press("run_lab").status.startswith('The engine "sleepy" was stopped')


def test_a_blank_player_clears_the_match():
    assert run(LabMatchGames=2, LabMatchPlayer=None)["LabMatchResult"] == [None] * 5


@pytest.mark.parametrize("cell", ["LabMatchOpponent", "LabTallyEngines"])
def test_a_registered_engine_that_fails_changes_only_the_status(register, cell):
    register("mine", "def engine(position, simulations, rng): return 1 / 0")
    table = Table.ours(**QUICK | {cell: "mine", "LabMatchGames": 2, "LabRepeats": 1})
    outcome = table.press("run_lab")
    assert outcome.status.startswith('The engine "mine" raised ZeroDivisionError')
    assert [write.area for write in outcome.writes] == [table.area("LabStatus")]


def test_a_lab_without_the_newer_names_runs_only_what_it_shows(monkeypatch):
    ours, host = run(), Snapshot()
    for name in RELEASED_NAMES:
        host.define(name, ours.area(name))
    older = Table(host, {name: ours[name] for name in RELEASED_NAMES[:5]})
    monkeypatch.delattr(lab, "count_right")
    monkeypatch.delattr(lab, "play_match")
    older.press("run_lab")
    assert [older[name] for name in RELEASED_NAMES] == [ours[name] for name in RELEASED_NAMES]


def test_a_board_with_one_square_left_runs():
    assert run(LabGrid="XOX/XOO/OX.").rows("LabIterations")[1][1:4] == [
        "root → X9",
        "none",
        "none: the game is over",
    ]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"LabGrid": "XXX/OO./..."}, "game is over"),
        ({"LabGrid": "X?./.../..."}, "Cell C4"),
        ({"LabRule": "gravity"}, "the O on a3 floats"),
        ({"LabMatchGame": "chess"}, "LabMatchGame (B16)"),
        ({"LabPlayer": "O"}, "it is X's turn"),
        ({"LabExploration": -1}, "LabExploration (D13)"),
        ({"LabTallyEngines": "os.system"}, "LabTallyEngines (N4)"),
        ({"LabTallySims": 0}, "LabTallySims (O3)"),
        ({"LabTallyCs": "much"}, "LabTallyCs (O9)"),
        ({"LabMatchPlayer": "/bin/true"}, "LabMatchPlayer (F16): The engine must be"),
        ({"LabMatchPlayer": 0.5}, "LabMatchPlayer (F16)"),
        ({"LabMatchOpponent": "uct:lots"}, "LabMatchOpponent (J16)"),
        ({"LabRepeats": 2.5}, "LabRepeats (R2)"),
        ({"LabMaxSeconds": 0}, "LabMaxSeconds (D14)"),
    ],
)
def test_bad_input_is_reported_in_the_labs_own_status(values, cause):
    table = run(**values)
    assert cause in table["LabStatus"]
    assert table["Status"] is None
    assert set(table["LabRightByC"]) == {"?"}
