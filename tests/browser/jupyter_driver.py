"""Start the product's own JupyterLab on loopback, and work it through Playwright."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2

SCREEN = {"width": 1280, "height": 720}
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
]


def find_chromium():
    names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    return os.environ.get("TOKENLAB_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_up(url, process):
    for _ in range(600):
        assert process.poll() is None, "the server stopped"
        try:
            return httpx2.get(url, timeout=5, follow_redirects=True)
        except httpx2.TransportError:
            time.sleep(0.2)
    raise AssertionError(f"{url} did not come up")


@contextmanager
def running_lab(home):
    """Yields (url, token). The new data folder has no signatures, so notebooks are untrusted."""
    port, token = free_port(), secrets.token_hex(16)
    private = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "tokenlab", "lab", "--dir", str(home / "lessons")]
    options = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1"]
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen(
            [*command, *options, f"--port={port}"],
            env=os.environ | private | {"JUPYTER_TOKEN": token},
            stdout=log,
            stderr=log,
        )
    url = f"http://127.0.0.1:{port}"
    try:
        wait_until_up(f"{url}/api", server)
        yield url, token
    finally:
        server.terminate()
        server.wait(60)


def pair_as_colab_does(packages):
    """Have the ipywidgets 7 in this folder drawn by version 8's front end, which checks a label."""
    with (packages / "ipywidgets/_version.py").open("a") as versions:
        for part in ("base", "controls"):
            versions.write(f"__jupyter_widgets_{part}_version__ = '2.0.0'\n")


def published(lesson, served):
    """Put a lesson, with its saved outputs, beside the workbook. Returns its name there."""
    return shutil.copy(lesson, served / f"published-{lesson.name}").name


def shows(area, text):
    from playwright.sync_api import expect

    expect(area).to_contain_text(text, timeout=60_000)


def in_sight(area):
    from playwright.sync_api import expect

    expect(area).to_be_in_viewport(timeout=60_000)


class Notebook:
    """One notebook, open in a page. With no name, it is the one that JupyterLab opens by itself.

    Requests to anywhere but the server are refused and noted.
    """

    keeps_screenshots = "TOKENLAB_SCREENSHOTS" in os.environ

    def __init__(self, browser, url, token, name, screen=SCREEN, **options):
        self.page = browser.new_page(viewport=screen, **options)
        self.page.set_default_timeout(60_000)
        self.outside_requests = []
        self.page.route(lambda address: not address.startswith(url), self._refuse)
        place = f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}" if name else ""
        self.page.goto(f"{url}/{place}?token={token}")
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
            "?.connectionStatus === 'connected'"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def _refuse(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def select(self, index):
        self.page.evaluate(
            "i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index
        )

    def cell(self, id):
        """Select the cell with this id, scroll to it, and return its place on the page."""
        notebook = "jupyterapp.shell.currentWidget.content"
        index = self.page.evaluate(f"{notebook}.widgets.map(cell => cell.model.id)").index(id)
        self.select(index)
        # JupyterLab adds cells in idle moments. Its scroll waits ten seconds for one, and then
        # returns as if it had scrolled.
        self.page.wait_for_function(f"{notebook}.activeCell.node.isConnected")
        self.page.evaluate(f"index => {notebook}.scrollToItem(index, 'center')", index)
        cell = self.panel().locator(".jp-Cell.jp-mod-active")
        in_sight(cell)
        return cell

    def panel(self):
        return self.page.locator("#" + self.page.evaluate("jupyterapp.shell.currentWidget.id"))

    def wait_for_file(self, name):
        self.page.wait_for_function(
            """name => {
                const panel = jupyterapp.shell.currentWidget;
                return panel?.context?.path === name && panel.sessionContext?.session?.kernel
                    ?.connectionStatus === 'connected';
            }""",
            arg=name,
        )

    def settle(self):
        """Wait until the notebook stops moving. Returns the id of the first cell in sight."""
        return self.page.evaluate(
            """async () => {
                const {outerNode, widgets} = jupyterapp.shell.currentWidget.content;
                for (let still = 0, before; still < 15; still++) {
                    await new Promise(requestAnimationFrame);
                    const now = `${outerNode.scrollTop} ${outerNode.scrollHeight}`;
                    if (now !== before) [still, before] = [0, now];
                }
                const edge = outerNode.getBoundingClientRect().top + 20;
                return widgets.find(c => c.node.getBoundingClientRect().bottom > edge).model.id;
            }"""
        )

    def selected(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.content.activeCell.model.id")

    def close(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.close()

    def run_cell(self, index):
        self.select(index)
        self.command("notebook:run-cell")

    def screenshot(self, name):
        if self.keeps_screenshots:
            path = f"{os.environ['TOKENLAB_SCREENSHOTS']}/{name}.png"
            self.page.screenshot(path=path, animations="disabled")

    def switch_theme(self, shade):
        self.command("apputils:change-theme", theme=f"JupyterLab {shade}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {shade}']").wait_for(
            state="attached"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
