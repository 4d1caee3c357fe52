"""The workflow that runs `doctor --live` in real Excel. Here only its script runs, on a model."""

import re
import runpy
import subprocess
from pathlib import Path

import pytest

from tests.hosts.bridge.test_check import ADD_IN
from tests.install.model_excel import App
from tests.programs import need
from xl_ttt.builder.editing.add import add_engine
from xl_ttt.builder.editing.buttons import reassign
from xl_ttt.builder.editing.draft import editing

WORKFLOW = Path(__file__).parents[1] / ".github" / "workflows" / "excel.yml"


def test_actionlint_finds_no_fault():
    result = subprocess.run([need("actionlint"), WORKFLOW], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (0, "")


def test_it_starts_only_by_hand_and_each_action_is_pinned_to_a_commit():
    text = WORKFLOW.read_text("utf-8")
    assert re.findall(r"^on:(.*)", text, re.MULTILINE) == [" workflow_dispatch"]
    assert {
        bool(re.fullmatch(r"\S+@[0-9a-f]{40}", action)) for action in re.findall(r"uses: (\S+)", text)
    } == {True}


@pytest.fixture
def faults_after_add(monkeypatch, tmp_path):
    def faults_after_add(verdict, **changes):
        script = runpy.run_path(str(WORKFLOW.parents[1] / "try_buttons.py"))
        script["faults_after_add"].__globals__.update(changes)
        app, excel = App(pid=42), script["Trial"](ADD_IN)
        app.verdict = verdict
        app.install(monkeypatch.setattr)
        excel.start()
        return script["faults_after_add"](excel, tmp_path)

    return faults_after_add


def test_its_script_passes_when_xlwings_is_used_and_every_button_has_its_macro(faults_after_add):
    assert list(faults_after_add("macros functions")) == []


def test_its_script_fails_when_formulas_take_the_bridge(faults_after_add):
    assert "formulas use the bridge" in next(faults_after_add("macros"))


def test_its_script_fails_when_add_costs_the_workbooks_own_button_its_macro(faults_after_add):
    def add_and_redirect(own, added, **options):
        add_engine(own, own.with_stem("whole"), **options)
        with editing(own.with_stem("whole"), added, overwrite=False) as draft:
            reassign(draft, "Greet", "MakeMove")

    assert "missing [('My own', 'Greet')]" in next(
        faults_after_add("macros functions", add_engine=add_and_redirect)
    )
