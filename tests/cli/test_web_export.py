import pytest

from tests.cli.running import refusal, xl_ttt


@pytest.fixture(autouse=True)
def small_archive(monkeypatch):
    monkeypatch.setattr("xl_ttt.hosts.web.site._package_archive", lambda: b"code")


def test_an_export_renews_the_files_that_an_earlier_one_wrote(tmp_path):
    xl_ttt("web", "--export", tmp_path, "--pyodide", "old")
    xl_ttt("web", "--export", tmp_path, "--pyodide", "new")
    assert '"new/"' in (tmp_path / "backend.json").read_text()


def test_an_exported_file_that_was_edited_is_replaced_only_with_force(tmp_path):
    xl_ttt("web", "--export", tmp_path)
    page = tmp_path / "index.html"
    page.write_text("My heading")
    assert "--force" in refusal("web", "--export", tmp_path)
    assert page.read_text() == "My heading"
    xl_ttt("web", "--export", tmp_path, "--force")
    assert "<html" in page.read_text("utf-8")
