import json
from pathlib import Path

import pytest

from tests.cli.running import refusal, xl_ttt
from xl_ttt.search.own.registry import registered

STARTER = Path(__file__).parents[2] / "examples" / "starter_engine.py"


def test_the_starter_engine_is_added_used_listed_and_removed(register):
    assert xl_ttt("engine", "add", "Starter", STARTER).stdout.startswith(f"starter is now {STARTER}.")
    blocked = xl_ttt("analyse", "OO./.X./...", "--engine", "starter", "--sims", 1200, "--json")
    assert json.loads(blocked.stdout)["move"] == 3
    assert xl_ttt("engine").stdout.splitlines()[-1].split(None, 1) == ["starter", str(STARTER)]
    assert "could not tell" in refusal("engine", "add", "start-er", STARTER)
    assert xl_ttt("engine", "remove", "starter").returncode == 0
    assert registered() == {}
    assert "No engine of your own" in refusal("engine", "remove", "starter")


def test_the_registry_keeps_its_other_lines(register, tmp_path):
    (tmp_path / "engines.txt").write_text("# Week 3\nzoe=z.py\nada=a.py\n")
    xl_ttt("engine", "remove", "zoe")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "engines.txt": "# Week 3\nada=a.py\n"
    }


@pytest.mark.parametrize(
    ("name", "file", "cause"),
    [
        ("mcts", STARTER, "built-in"),
        ("my:engine", STARTER, "A name is a letter"),
        ("mine", STARTER.with_name("absent.py"), "cannot be read"),
        ("mine", STARTER.parents[1] / "README.md", "failed to load"),
    ],
)
def test_what_could_not_be_used_is_not_registered(register, name, file, cause):
    assert cause in refusal("engine", "add", name, file)
    assert registered() == {}


def test_what_an_engine_prints_stays_out_of_the_json(register):
    register("noisy", "print('hello')\ndef engine(*_):\n  print('thinking'); return 2")
    result = xl_ttt("analyse", "X../.../...", "--engine", "noisy", "--json")
    assert (json.loads(result.stdout)["move"], result.stderr) == (2, "hello\nthinking\n")
