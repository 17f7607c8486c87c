"""A real JupyterLab, started by `gemsim lab`, in the system's Chromium."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import nbformat

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
LAPTOP = {"width": 1366, "height": 768}

OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--ServerApp.port_retries=0",
    "--expose-app-in-browser",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
IDLE = """(name) => {
    const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
    const kernel = context?.path === name && context.session?.kernel;
    return kernel && kernel.status === "idle" && kernel.connectionStatus === "connected";
}"""


class Lab:
    """One page. `outside` lists what it asked of any other host."""

    def __init__(self, page, folder, address):
        self.page, self.folder, self.outside = page, folder, []
        page.set_default_timeout(180_000)

        def guard(route):
            if route.request.url.startswith(address):
                route.continue_()
            else:
                self.outside.append(route.request.url)
                route.abort()

        page.route("**/*", guard)

    def command(self, name, **arguments):
        self.page.evaluate(
            "([n, a]) => { window.jupyterapp.commands.execute(n, a) }", [name, arguments]
        )

    def open(self, name, *cells):
        notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(IDLE, arg=name)

    def run(self, code):
        """Run some code in a new cell, and return that cell's output."""
        mark = f"# {secrets.token_hex(4)}"  # For a moment, two cells are both shown as active.
        self.command("notebook:insert-cell-below")
        self.command("notebook:replace-selection", text=f"{mark}\n{code}")
        self.command("notebook:run-cell")
        return self.page.locator(".jp-Cell", has_text=mark).locator(".jp-OutputArea")


@contextlib.contextmanager
def jupyter_lab(folder):
    from playwright.sync_api import sync_playwright

    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    token, address = secrets.token_hex(), f"http://127.0.0.1:{port}/"
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(folder / f".{name}") for name in private}
    settings = folder / ".JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    command = [sys.executable, "-m", "gemsim", "lab", folder, "--", f"--port={port}", *OPTIONS]
    server = subprocess.Popen(command, env=environment | {"JUPYTER_TOKEN": token})
    try:
        while True:
            assert server.poll() is None
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(
                executable_path=BROWSER, args=["--disable-gpu"]
            ).new_page(viewport=LAPTOP)
            lab = Lab(page, folder, address)
            page.goto(f"{address}?token={token}")
            page.wait_for_function(IDLE, arg="notebooks/01-quick-start.ipynb")
            yield lab
    finally:
        server.terminate()
        server.wait(60)
