"""A real JupyterLab in a real browser, for the browser test and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome")
#: $HFSLAB_BROWSER, or else the first Chromium on the PATH.
BROWSER = os.environ.get("HFSLAB_BROWSER") or next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def jupyterlab(theme: str = "JupyterLab Light") -> Iterator[Page]:
    """Run `hfslab lab` on a scratch folder, and yield the page that it opens on."""
    settings = {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "apputils-extension/themes": {"theme": theme},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port, token = probe.getsockname()[1], secrets.token_hex()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        for name, values in settings.items():
            path = Path(scratch, "settings/@jupyterlab", f"{name}.jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        folders = {"JUPYTERLAB_SETTINGS_DIR": "settings", "JUPYTERLAB_WORKSPACES_DIR": "workspaces"}
        env = os.environ | {name: f"{scratch}/{folder}" for name, folder in folders.items()}
        command = [str(Path(sys.executable).with_name("hfslab")), "lab", f"{scratch}/lessons", "--"]
        command += ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--expose-app-in-browser"]
        command += ["--LabApp.extension_manager=readonly", "--log-level=ERROR"]
        server = subprocess.Popen(
            command, env=env | {"JUPYTER_TOKEN": token}, stdout=subprocess.DEVNULL
        )
        try:
            _wait_for(port, server)
            browser = playwright.chromium.launch(executable_path=BROWSER)
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(180_000)
            page.goto(f"http://127.0.0.1:{port}/?token={token}")
            yield page
        finally:
            server.terminate()
            server.wait(60)


def _wait_for(port: int, server: subprocess.Popen[bytes]) -> None:
    for _ in range(600):
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        if server.poll() is not None:
            break
        time.sleep(0.2)
    raise RuntimeError("JupyterLab did not start")


def run_all(page: Page) -> None:
    """Run every cell of the notebook in front, and wait for the last."""
    page.wait_for_function(
        """() => {
            const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
            return kernel?.status === 'idle' && kernel.connectionStatus === 'connected';
        }"""
    )
    page.evaluate("() => window.jupyterapp.commands.execute('notebook:run-all-cells')")


def drag(page: Page, slider: Locator, to: float, steps: int = 1) -> None:
    """Drag a slider's handle to a fraction of its track."""
    slider.locator(".noUi-handle").hover()
    track = slider.locator(".noUi-base").bounding_box()
    assert track
    page.mouse.down()
    page.mouse.move(track["x"] + to * track["width"], track["y"] + track["height"] / 2, steps=steps)
    page.mouse.up()
