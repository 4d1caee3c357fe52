"""xl-ttt web, and the site that it exports."""

import json
import socket
import sys
import webbrowser
import zipfile
from pathlib import Path
from queue import Queue

import pytest

from tests.hosts.web.serving import LAST_SQUARE
from xl_ttt.cli.web import web
from xl_ttt.hosts.web import server
from xl_ttt.hosts.web.site import PYODIDE_VERSION
from xl_ttt.rules import Refusal


@pytest.fixture
def without_the_extra(monkeypatch):
    for name in ("starlette", "uvicorn", "xl_ttt.hosts.web.server"):
        monkeypatch.setitem(sys.modules, name, None)


@pytest.fixture
def listeners(monkeypatch):
    """The addresses that the server was about to serve on, in place of serving for ever."""
    addresses = []
    monkeypatch.setattr(
        "uvicorn.Server.run", lambda self, sockets: addresses.append(sockets[0].getsockname())
    )
    return addresses


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_it_listens_on_loopback_and_opens_the_browser_there_unless_told_not_to(
    monkeypatch, listeners, capsys
):
    opened = Queue()
    monkeypatch.setattr(webbrowser, "open", opened.put)

    web(port=0, no_browser=True)
    web(port=0)

    address = f"http://127.0.0.1:{listeners[1][1]}/"
    assert listeners[1][0] == "127.0.0.1"
    assert (opened.get(timeout=10), opened.empty()) == (address, True)
    assert address in capsys.readouterr().out


def test_a_busy_port_is_refused_if_it_was_asked_for(busy_port):
    with pytest.raises(Refusal, match=f"Port {busy_port} cannot be used"):
        web(port=busy_port)


def test_another_port_is_taken_if_the_usual_one_is_busy(monkeypatch, busy_port, listeners):
    monkeypatch.setattr(server, "USUAL_PORT", busy_port)

    web(no_browser=True)

    assert listeners[0][1] != busy_port


def test_without_the_extra_it_says_what_to_install_and_still_exports(without_the_extra, tmp_path):
    with pytest.raises(Refusal, match="pip install starlette uvicorn"):
        web()

    web(export=tmp_path / "blog" / "game")

    assert "xl_ttt/search/__init__.py" in zipfile.ZipFile(tmp_path / "blog/game/xl_ttt.zip").namelist()


def test_where_there_is_no_pip_the_remedy_is_for_uv(without_the_extra, monkeypatch):
    monkeypatch.setitem(sys.modules, "pip", None)

    with pytest.raises(Refusal, match="`uv pip install starlette uvicorn`"):
        web()


def test_the_default_pyodide_is_the_version_that_is_tested(tmp_path):
    pinned = json.loads(Path(__file__).with_name("package.json").read_text())["devDependencies"]["pyodide"]

    web(export=tmp_path)

    assert pinned == PYODIDE_VERSION
    assert f"/v{pinned}/" in json.loads((tmp_path / "backend.json").read_text())["pyodide"]


def test_an_export_carries_no_registered_engine(tmp_path, register):
    web(export=tmp_path / "before")
    register("last", LAST_SQUARE)

    web(export=tmp_path / "after")

    assert contents(tmp_path / "after") == contents(tmp_path / "before")


def test_exporting_again_renews_the_site_and_leaves_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    web(export=tmp_path)
    first = contents(tmp_path)
    (tmp_path / "main.js").unlink()

    web(export=tmp_path)

    assert contents(tmp_path) == first


def test_an_export_never_overwrites_someone_elses_site(tmp_path):
    (tmp_path / "index.html").write_text("my blog")

    with pytest.raises(Refusal, match=r"index\.html is not from an earlier export"):
        web(export=tmp_path)

    assert contents(tmp_path) == {"index.html": b"my blog"}


def test_an_export_onto_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(Refusal, match="cannot be written"):
        web(export=tmp_path / "file")


@pytest.mark.parametrize("address", ["", "ftp://example.com/", "C:\\pyodide", "http://[", "python?v=1"])
def test_an_unusable_pyodide_address_is_refused(tmp_path, address):
    with pytest.raises(Refusal, match="Pyodide address"):
        web(export=tmp_path, pyodide=address)

    assert contents(tmp_path) == {}


def test_options_of_one_form_are_refused_with_the_other(tmp_path):
    with pytest.raises(Refusal, match="add --export"):
        web(pyodide="python")
    with pytest.raises(Refusal, match="leave out --port"):
        web(port=0, export=tmp_path)
