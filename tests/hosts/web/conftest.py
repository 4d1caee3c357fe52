import pytest
from playwright.sync_api import sync_playwright

from tests.hosts.web.player import Player
from tests.hosts.web.serving import npm_package, running_web, static_host
from tests.programs import need
from xl_ttt.cli.web import web

# Chromium's own calls home would only fail or slow the tests.
QUIET = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]  # fmt: skip


@pytest.fixture(scope="package")
def served():
    with running_web("--port", "0", "--no-browser") as (_, address):
        yield address


@pytest.fixture(scope="package")
def exported(tmp_path_factory):
    """In a subfolder of one host, with Pyodide on another, as on a blog."""
    root = tmp_path_factory.mktemp("blog")
    with static_host(npm_package("pyodide")) as pyodide, static_host(root) as blog:
        web(export=root / "game", pyodide=pyodide)
        yield f"{blog}game/"


@pytest.fixture(scope="package")
def browser():
    program = need("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="package", params=["served", "exported"])
def tab(request, browser):
    """One tab for each form of the page, shared by the tests, since starting Pyodide takes seconds."""
    player = Player(browser.new_page(), request.getfixturevalue(request.param))
    player.load()
    yield player
    player.page.close()


@pytest.fixture
def player(tab):
    tab.visit("seed=1")
    tab.page.get_by_label("Numbers").uncheck()
    yield tab
    assert tab.crashes == []


@pytest.fixture
def open_page(browser):
    """Opens a fresh tab, with any of Playwright's options, and returns its Player."""
    players = []

    def open_at(address, **options):
        players.append(Player(browser.new_page(**options), address))
        return players[-1]

    yield open_at
    for player in players:
        player.page.close()
    assert [crash for player in players for crash in player.crashes] == []
