"""What 02a5866 and 8d4c2ba promised to programs still holds. The .json files come from their real code."""

import json
import pkgutil
from pathlib import Path

import pytest

from tests.releases.calls import result_of

RELEASES = [json.loads(file.read_bytes()) for file in sorted(Path(__file__).parent.glob("*.json"))]


def without_additions(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    if (then, now) == ("int", "float"):  # wins, draws and losses became fractions: see the changelog
        return then
    return then if "NoneType" in (now, then) else now  # which figures are missing depends on the search


@pytest.mark.parametrize("call", sorted({call for release in RELEASES for call in release["calls"]}))
def test_a_released_call_gives_what_it_gave(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    now = result_of(call)
    for then in (release["calls"][call] for release in RELEASES if call in release["calls"]):
        assert without_additions(now, then) == then


@pytest.mark.parametrize("path", sorted({path for release in RELEASES for path in release["paths"]}))
def test_an_import_path_in_a_released_manual_still_works(path):
    assert pkgutil.resolve_name(path).__name__.endswith(path.rpartition(".")[2])
