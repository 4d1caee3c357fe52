"""Firefox and WebKit. Playwright drives only its own builds of these, so each has its maker's driver.

Both drivers offer `find_element` and `execute_script`. Every request that is not for loopback goes to
a proxy that refuses it.
"""

import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.remote.client_config import ClientConfig

from tests.programs import need

LOOPBACK = "127.0.0.1"
SECONDS_TO_ANSWER = 120


@contextmanager
def closed_port():
    with socket.socket() as unanswered:
        unanswered.bind((LOOPBACK, 0))
        yield unanswered.getsockname()[1]


@contextmanager
def firefox(folder):
    """Yields the driver, and its function that opens an address."""
    program = need("firefox-esr", "firefox")
    with closed_port() as proxy:
        with closed_port() as port:
            pass
        preferences = {
            "network.dns.disabled": True,
            "network.proxy.type": 1,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.proxy.http": LOOPBACK,
            "network.proxy.http_port": proxy,
            "network.proxy.ssl": LOOPBACK,
            "network.proxy.ssl_port": proxy,
        }
        driver = Marionette(
            port=port,
            bin=program,
            app="fxdesktop",
            headless=True,
            prefs=preferences,
            workspace=str(folder),
            gecko_log=str(folder),
        )
        try:
            driver.start_session()
            yield driver, driver.navigate
        finally:
            driver.cleanup()


@contextmanager
def webkit(folder):
    program = need("WebKitWebDriver")
    with _screen() as display, closed_port() as port, ExitStack() as running:
        proxy = f"{LOOPBACK}:{port}"
        options = webdriver.WebKitGTKOptions()
        options.proxy = Proxy({"httpProxy": proxy, "sslProxy": proxy, "noProxy": [LOOPBACK]})
        environment = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11", "HOME": str(folder)}
        service = webdriver.WebKitGTKService(program, env=environment, log_output=subprocess.STDOUT)
        service.start()
        running.callback(service.stop)
        # If its browser dies at the start, the driver never answers, and `WebKitGTK` has no time limit.
        patient = ClientConfig(service.service_url, timeout=SECONDS_TO_ANSWER)
        with webdriver.Remote(service.service_url, options=options, client_config=patient) as driver:
            driver.set_window_size(1366, 900)
            yield driver, driver.get


@contextmanager
def _screen():
    """WebKit's browser has no headless mode."""
    command = [need("Xvfb"), "-displayfd", "1", "-screen", "0", "1366x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{xvfb.stdout.readline().strip()}"
        finally:
            xvfb.terminate()
