"""Engines and playouts of a user's own."""

import os
from functools import partial

import pytest

from xl_ttt import Analysis, MoveAnalysis, Position, Refusal, analyse, best_move
from xl_ttt.search import engine_names
from xl_ttt.search.uct import trace

BOARD = "X../.O./..."
LAST = "def engine(position, simulations, rng):\n    return position.empty_squares[-1]\n"


def first_empty(position, rng):
    return position.empty_squares[0]


def refusal(*arguments, **options):
    with pytest.raises(Refusal) as raised:
        analyse(*arguments, **options)
    return str(raised.value)


def test_a_function_is_given_the_position_the_simulations_and_a_seeded_generator():
    calls = []

    def mine(position, simulations, rng):
        calls.append((position, simulations, rng.random()))
        return 9

    assert [best_move(BOARD, 7, engine=mine, seed=seed) for seed in (1, 1, 2)] == [(2, 2)] * 3
    assert calls[0][:2] == (Position.read(BOARD), 7)
    assert calls[0] == calls[1] != calls[2]


def test_a_square_becomes_an_analysis_of_every_empty_square_with_no_invented_figures():
    analysis = analyse(BOARD, engine=lambda *_: 9)
    assert analysis.ranking[:3] == (9, 6, 8)
    assert analysis.moves == tuple(map(MoveAnalysis, sorted(analysis.ranking)))
    assert sorted(analysis.ranking) == Position.read(BOARD).empty_squares


def test_an_analysis_keeps_its_figures_and_has_its_gaps_filled():
    analysis = analyse(BOARD, engine=lambda *_: Analysis("X", (MoveAnalysis(3, 3, 0, 1),), (3,)))
    assert (analysis.move, analysis.of(3).win_rate, analysis.of(2).win_rate) == (3, 0.75, None)
    assert analyse(BOARD, 50, engine=lambda position, count, _: analyse(position, count)) == analyse(
        BOARD, 50
    )


@pytest.mark.parametrize(
    ("answer", "sentence"),
    [
        (5, "played square 5, which is already taken."),
        (Analysis("X", ranking=(1,)), "played square 1, which is already taken."),
        *[
            (bad, f'gave "{bad!r}", not a square from 1 to 9.')
            for bad in (0, 10, None, (0, 1), True, 2.5, "2")
        ],
        (Analysis("X"), 'gave "None", not a square from 1 to 9.'),
        (Analysis("X", (2, 3), (2,)), "gave an Analysis that is not made of MoveAnalysis and squares."),
    ],
)
def test_an_answer_that_cannot_be_played_names_the_engine(answer, sentence):
    def mine(answer, position, simulations, rng):
        return answer

    assert refusal(BOARD, engine=partial(mine, answer)) == f'The engine "mine" {sentence}'


@pytest.mark.parametrize(
    ("source", "sentence"),
    [
        ("def engine(*_):\n  1 / 0", "raised ZeroDivisionError on line 2: division by zero."),
        ("def engine(p, *_):\n\n  p.play(5)", "raised Refusal on line 3: Square 5 is already taken by O."),
        ("import sys\ndef engine(*_):\n  sys.exit()", "raised SystemExit on line 3."),
        ("def engine(*_):\n  raise OSError('a\\nb')", "raised OSError on line 2: a b."),
        ("def engine(p): pass", "takes the wrong arguments: an engine takes (position, simulations, rng)"),
        ("def engine(*_):\n  len()", "raised TypeError on line 2"),
        ("def engine(*_):\n  input()", "raised EOFError on line 2"),
        ("\ndef engine(:", "failed to load, with SyntaxError on line 2: invalid syntax."),
        ("import absent", "failed to load, with ModuleNotFoundError on line 1: No module named 'absent'."),
        ("engine = 3", "must define engine(position, simulations, rng) or playout(position, rng) in "),
    ],
)
def test_a_faulty_file_gives_one_sentence_with_its_name_and_line(register, source, sentence):
    register("ada", source)
    assert refusal(BOARD, engine="ada").startswith(f'The engine "ada" {sentence}')


@pytest.mark.parametrize("kind", ["engine", "playout"])
def test_a_functions_endless_loop_is_stopped(monkeypatch, kind):
    def mine(*_):
        while True:
            pass

    monkeypatch.setattr("xl_ttt.search.own.running.FUNCTION_GRACE_SECONDS", 0)
    sentence = refusal(BOARD, **{"engine": "uct", kind: mine}, seconds=0.05)
    assert sentence == f'The {kind} "mine" ran past the time limit of 0.05 s.'


def test_a_playout_given_as_an_engine_is_uct_with_it_and_the_reverse_is_explained():
    assert analyse(BOARD, 30, engine=first_empty) == analyse(BOARD, 30, engine="uct", playout=first_empty)
    assert refusal(BOARD, engine="uct", playout=lambda position, simulations, rng: 2).endswith(
        "an engine takes (position, simulations, rng), and a playout takes (position, rng)."
    )


def test_a_square_that_the_rule_does_not_allow_is_refused_with_the_reason():
    sentence = refusal("4453", engine=lambda position, *_: position.empty_squares[0], rule="gravity")
    assert sentence.endswith("outside the legal squares. Square a6 is in mid-air: a mark there falls to a1.")


def test_a_files_own_types_do_not_travel_with_its_analysis(register):
    source = """
from xl_ttt import Analysis, MoveAnalysis
class Mine(MoveAnalysis): pass
class Square(int): pass
def engine(*_):
    return Analysis("X", [Mine(Square(3), 2)], [Square(3)], line=[Square(3)])
"""
    register("ada", source)
    analysis = analyse(BOARD, engine="ada")
    assert (analysis.of(3), analysis.line) == (MoveAnalysis(3, 2), (3,))


def test_a_registered_name_follows_its_file(register):
    file = register("ada", LAST)
    assert engine_names() == ("mcts", "uct", "flat", "alphabeta", "ada")
    assert analyse(BOARD, engine=" Ada ").move == 9
    file.write_text(LAST.replace("-1", "0"))
    assert analyse(BOARD, engine="ada").move == 2
    file.unlink()
    assert refusal(BOARD, engine="ada").startswith(f'The engine "ada" cannot be read from {file}')


def test_a_path_or_a_module_is_not_a_name(register, monkeypatch):
    file = register("ada", LAST)
    monkeypatch.syspath_prepend(file.parent)
    for name in (str(file), file.name, file.stem, f"{file.stem}:engine", "own", "registry"):
        assert refusal(BOARD, engine=name).startswith("The engine must be mcts, uct, flat, alphabeta or ada,")


def test_a_file_may_import_its_neighbours_and_keep_a_main_block(register):
    file = register("ada", "from ada_helper import engine\nif __name__ == '__main__':\n  1 / 0")
    file.with_name("ada_helper.py").write_text(LAST)
    assert analyse(BOARD, engine="ada").move == 9


def test_what_a_file_prints_goes_to_standard_error(register, capfd):
    register("ada", "import os\nprint('a')\ndef engine(*_):\n  print('b'); os.write(1, b'c'); return 2")
    analyse(BOARD, engine="ada")
    os.write(1, b"reply")
    assert capfd.readouterr() == ("reply", "a\nb\nc")


def test_uct_plays_out_as_the_playout_says(register):
    record, analysis = trace(BOARD, 30, playout=first_empty)
    assert all(list(step.playout) == sorted(step.playout) for step in record)
    assert analysis == analyse(BOARD, 30, engine="uct", playout=first_empty) != trace(BOARD, 30)[1]
    register("ada", "def playout(position, rng):\n  return position.empty_squares[0]")
    assert analyse(BOARD, 30, engine="ada") == analysis


def test_a_faulty_playout_is_named():
    def stuck(position, rng):
        return 5

    sentence = 'The playout "stuck" played square 5, which is already taken.'
    assert refusal(BOARD, engine="uct", playout=stuck) == sentence
    with pytest.raises(Refusal, match=sentence):
        trace(BOARD, 5, playout=stuck)
    assert "raised ZeroDivisionError" in refusal(BOARD, engine="uct", playout=lambda *_: 1 / 0)
    assert "must be a function" in refusal(BOARD, engine="uct", playout="greedy")
    assert "Only uct" in refusal(BOARD, playout=first_empty)
