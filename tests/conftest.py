import gc
import os
from collections import Counter

import pytest
from hypothesis import settings

pytest_plugins = ["tests.pretending"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# Hundreds of Pythons are started, and each would otherwise compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# No test, nor any process that one starts, sees the engines of whoever runs it.
os.environ["XL_TTT_ENGINES"] = os.path.join(os.devnull, "engines.txt")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests in Calc, Wine and browsers")


def pytest_configure(config):
    if config.getoption("--slow"):
        os.environ["XL_TTT_SLOW_TESTS"] = "1"


def pytest_collection_finish():
    """Thousands of tests and their libraries are now in memory, and each full collection would walk them."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_terminal_summary(terminalreporter):
    """Each reason once. pytest's own list would repeat it for every test that shares a fixture."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for reason, count in reasons.most_common():
        terminalreporter.line(f"{count} skipped: {reason.removeprefix('Skipped: ')}")


@pytest.fixture
def register(tmp_path, monkeypatch):
    """Gives a function that registers source code under a name, for this test only, and returns its file."""
    from xl_ttt.search.own import registry

    monkeypatch.setenv("XL_TTT_ENGINES", str(tmp_path / "engines.txt"))

    def add(name, source):
        file = tmp_path / f"{name}_engine.py"
        file.write_text(source, encoding="utf-8")
        (tmp_path / "engines.txt").write_bytes(registry.edited(name, str(file)))
        return file

    return add
