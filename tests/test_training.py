import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest

from tests.programs import need
from tests.search.positions import random_position
from training import saving
from training.compiled import SQUARES, VACANT, CompiledEngine
from training.fitting import Fitter, first_guess
from training.generations import Plan, train
from training.self_play import SHAPES, play_game
from xl_ttt.rules import EMPTY, PLAYERS, Position, Shape
from xl_ttt.search import DEFAULT_EXPLORATION, mcts
from xl_ttt.search.arguments import Budget
from xl_ttt.search.mcts import network
from xl_ttt.search.mcts.tree import Tree
from xl_ttt.search.mcts.vcf import VcfProver

SHIPPED = Path(network.__file__).with_name("weights.txt")
WEIGHTS, HISTORY = saving.read(SHIPPED)
BRIEF = [Plan(rounds=3, games=25, simulations=20, rate=0.01, match_games=20)]


@pytest.fixture
def player():
    need("c++")
    return CompiledEngine.of(
        WEIGHTS,
        120,
        DEFAULT_EXPLORATION * mcts.PUCT_SCALE,
        network.SHARPNESS,
        network.Network.estimate_weight,
    )


def positions(shape, player):
    """Random ones, which are full of fours and forbidden squares, each followed by a quieter one."""
    rng = Random(0)
    for _ in range(12 if shape.size > 200 else 3):
        yield random_position(shape, shape.size - rng.randint(1, shape.size // 3), rng)
    for example in (example for seed in range(8) for example in play_game(player, str(seed))[:60:20]):
        marks = "".join((*PLAYERS, EMPTY)[mark] for mark in example["marks"][1 : shape.size + 1])
        position = Position(shape, marks, PLAYERS[example["side"]])
        if shape.size > 200 and not position.finished:
            yield position


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: f"{shape.rule} {tuple(shape)}")
def test_the_compiled_search_finds_what_the_engine_finds(shape, player):
    compared = 0
    for position in positions(shape, player):
        marks = [VACANT, *((*PLAYERS, EMPTY).index(mark) for mark in position.marks)]
        found = player.search_position(shape, np.resize(marks, SQUARES), PLAYERS.index(position.player))[0]
        budget, rng = Budget(player.simulations), Random(0)
        tree = Tree(position, network.Network.of(position), prover := VcfProver(budget), rng, budget.memory)
        root = tree.root
        prover.begin(tree)
        is_forced = np.count_nonzero(found["shares"]) == 1
        for _ in range(player.simulations // 8 if is_forced else player.simulations):
            if root.floor <= 0 and (root.edges or root.untried):
                path, node = mcts.select(tree, DEFAULT_EXPLORATION)
                mcts.simulate(mcts.expand(tree, path, node), rng)
                mcts.backpropagate(path)
        assert found["proven"] == (root.floor > 0 or not (root.edges or root.untried)), position
        if not found["proven"]:
            assert found["value"] == np.float32(root.value), position
            compared += 1
    assert compared or shape.win_length < 5


def test_fitting_brings_the_search_to_the_value_and_the_move_of_an_example(player):
    shape, marks, odd_move = Shape(15, 15, 5), np.full(SQUARES, VACANT), 117
    marks[[113, 114, 99, 85]] = 0, 1, 0, 1
    example = player.search_position(shape, marks, 0)[:1]
    assert example["move"] != odd_move
    example["value"], example["shares"] = 0.05, np.minimum(example["shares"], 1)
    example["shares"][0, odd_move] = 255
    fitter = Fitter(WEIGHTS, "seed")
    fitter.fit(example, new=4000, rate=0.01)
    taught = CompiledEngine.of(fitter.weights(), 1)
    assert taught.search_position(shape, marks, 0)[0]["move"] == odd_move
    assert taught._replace(simulations=0).search_position(shape, marks, 0)[0]["value"] < 0.2


def test_a_run_that_is_stopped_and_resumed_reaches_the_weights_of_one_that_is_not(tmp_path):
    need("c++")
    whole, resumed = tmp_path / "whole.txt", tmp_path / "resumed.txt"
    train(whole, 2, BRIEF)
    train(resumed, 1, BRIEF)
    first, history = saving.read(resumed)
    assert history[0].endswith("kept.")
    assert not np.array_equal(first, first_guess())
    train(resumed, 2, BRIEF)
    assert resumed.read_bytes() == whole.read_bytes()


def test_a_generation_that_loses_its_match_is_recorded_and_dropped(tmp_path):
    need("c++")
    file = Path(shutil.copy(SHIPPED, tmp_path))
    train(file, len(HISTORY) + 1, [BRIEF[0]._replace(rounds=1, rate=3)])
    kept, history = saving.read(file)
    assert history[:-1] == HISTORY
    assert history[-1].endswith("dropped.")
    assert np.array_equal(kept, WEIGHTS)


def test_the_shipped_weights_are_small_and_as_the_training_writes_them(tmp_path):
    saving.write(file := tmp_path / "weights.txt", WEIGHTS, HISTORY)
    assert file.read_text() == SHIPPED.read_text()
    assert SHIPPED.stat().st_size < 300_000
