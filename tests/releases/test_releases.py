"""What the manuals of 02a5866, 8d4c2ba and 6a3ef0d showed still works. calls.py writes the .json files."""

import json
import pkgutil
from pathlib import Path

import pytest

from tests.releases.calls import result_of

RELEASES = [json.loads(file.read_bytes()) for file in sorted(Path(__file__).parent.glob("*.json"))]


def without_additions(now, then, key=None):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key], key) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    is_fraction = key in ("wins", "draws", "losses") and (then, now) == ("int", "float")  # see the changelog
    return then if is_fraction or then == "NoneType" else now  # a search may find a figure that it lacked


@pytest.mark.parametrize(
    ("key", "then", "now", "is_accepted"),
    [
        ("wins", "int", "float", True),
        ("square", "int", "float", False),
        ("win_rate", "NoneType", "float", True),
        ("win_rate", "float", "NoneType", False),
        ("move", 3, None, False),
    ],
)
def test_only_additions_and_fractional_results_are_accepted(key, then, now, is_accepted):
    assert (without_additions({key: now, "new": 1}, {key: then}) == {key: then}) == is_accepted


@pytest.mark.parametrize("call", sorted({call for release in RELEASES for call in release["calls"]}))
def test_a_released_call_gives_what_it_gave(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    now = result_of(call)
    for then in (release["calls"][call] for release in RELEASES if call in release["calls"]):
        assert without_additions(now, then) == then


@pytest.mark.parametrize("path", sorted({path for release in RELEASES for path in release["paths"]}))
def test_an_import_path_in_a_released_manual_still_works(path):
    assert pkgutil.resolve_name(path).__name__.endswith(path.rpartition(".")[2])
