"""Real JupyterLab on loopback, in real Chromium, for the browser test and the slider benchmark."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "extensionmanager-extension/plugin": {"enabled": False},
}


@contextmanager
def jupyterlab(notebook):
    """Serve a copy of the notebook, with settings of its own. Yield its address."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "work").mkdir()
        shutil.copy(notebook, home / "work")
        for plugin, settings in QUIET.items():
            path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(settings))
        private = {
            "JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data", "IPYTHONDIR": "ipython",
            "JUPYTER_RUNTIME_DIR": "runtime", "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        }
        command = [
            sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1",
            "--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly",
        ]
        env = os.environ | {name: str(home / part) for name, part in private.items()}
        with open(home / "log", "w") as log:
            server = subprocess.Popen(command, cwd=home / "work", env=env, stdout=log, stderr=log)
            try:
                info = _wait_for(server, home)
                yield f"{info['url']}lab/tree/{Path(notebook).name}?token={info['token']}"
            finally:
                server.terminate()
                server.wait(30)


def _wait_for(server, home):
    for _ in range(600):
        if server.poll() is not None:
            break
        if "is running at" in (home / "log").read_text():
            return json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())
        time.sleep(0.1)
    raise RuntimeError((home / "log").read_text())


@contextmanager
def opened(notebook, run=True):
    """Yield a 1280 × 800 page that shows the notebook, and can reach nothing but its server."""
    from playwright.sync_api import sync_playwright

    flags = [
        "--disable-gpu", "--disable-quic", "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with jupyterlab(notebook) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(90_000)
        page.goto(address)
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        page.wait_for_function(f"{kernel}?.status === 'idle'", polling=100)
        page.wait_for_timeout(500)
        if run:
            command(page, "notebook:run-all-cells")
        yield page
        browser.close()


def command(page, name):
    """Run one of JupyterLab's commands, and wait for it."""
    page.evaluate("async name => { await jupyterapp.commands.execute(name); }", name)


def handle(page, label):
    """The handle of the first slider with this label."""
    return page.locator(f".widget-slider:has(label:text-is('{label}')) .noUi-handle").first
