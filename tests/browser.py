"""Real Jupyter on loopback, in real Chromium, for the browser tests and the slider benchmark."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "extensionmanager-extension/plugin": {"enabled": False},
}
ADDRESS = r"(?s)running at:.*?(http://127[^/]+/).*?(token=\w+)"
HOOK = Path(__file__).parents[1] / "etc/manifold_lab.json"
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


def write_notebook(path, *cells):
    """Write a notebook of these code cells, each a slide."""
    slide = {"slideshow": {"slide_type": "slide"}}
    code = [nbformat.v4.new_code_cell(cell, metadata=slide) for cell in cells]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=code, metadata=kernel), path)


@contextmanager
def served(app="jupyterlab"):
    """Run "jupyterlab", "notebook" or "voila", with settings of its own, on an empty folder.

    Yield the folder, and a function that gives the address of a notebook in it.
    """
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        for part in ("work", "config/jupyter_server_config.d"):
            (home / part).mkdir(parents=True)
        shutil.copy(HOOK, home / "config/jupyter_server_config.d")  # as the wheel installs it
        for plugin, settings in QUIET.items():
            path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(settings))
        private = {
            "JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data", "IPYTHONDIR": "ipython",
            "JUPYTER_RUNTIME_DIR": "runtime", "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        }
        lab = ["--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
        options, route = {
            "jupyterlab": ([*lab, "--LabApp.extension_manager=readonly"], "lab/tree/{}?reset&"),
            "notebook": (lab, "notebooks/{}?"),
            "voila": (["--Voila.ip=127.0.0.1", "--token"], "voila/render/{}?"),
        }[app]
        command = [sys.executable, "-m", app, "--no-browser", *options]
        env = os.environ | {name: str(home / part) for name, part in private.items()}
        with open(home / "log", "w") as log:
            server = subprocess.Popen(command, cwd=home / "work", env=env, stdout=log, stderr=log)
            try:
                root, token = _wait_for(server, home / "log")
                yield home / "work", lambda name: root + route.format(name) + token
            finally:
                server.terminate()
                server.wait(30)


def _wait_for(server, log):
    for _ in range(1200):
        if server.poll() is not None:
            break
        if found := re.search(ADDRESS, log.read_text()):
            return found.groups()
        time.sleep(0.1)
    raise RuntimeError(log.read_text())


@contextmanager
def chromium():
    """Yield a browser that can reach nothing but this machine."""
    from playwright.sync_api import sync_playwright

    flags = [
        "--disable-gpu", "--disable-quic", "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


def new_page(browser, **options):
    """A page of 1280 × 720. `errors` collects the exceptions of its scripts."""
    page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}} | options)
    page.set_default_timeout(60_000)
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(error.stack or error.message))
    return page


def open_notebook(page, address):
    """Go to a notebook in JupyterLab or Notebook, and wait for its kernel."""
    page.goto(address)
    page.wait_for_function(f"{KERNEL}?.status === 'idle'", polling=100)
    page.wait_for_timeout(500)


def command(page, name, **arguments):
    """Run one of JupyterLab's commands, and wait for it."""
    page.evaluate("async all => { await jupyterapp.commands.execute(...all); }", [name, arguments])


def run(page, code):
    """Run code in the notebook's kernel, unseen, and return what it prints."""
    return page.evaluate(
        f"""async code => {{
          const future = {KERNEL}.requestExecute({{code}}), texts = [];
          future.onIOPub = ({{content}}) => texts.push(content.text ?? content.evalue ?? "");
          await future.done;
          return texts.join("").trim();
        }}""",
        code,
    )


def handle(page, label):
    """The handle of the first slider with this label."""
    return page.locator(f".widget-slider:has(label:text-is('{label}')) .noUi-handle").first


def titles(page):
    """The panels' titles."""
    return [" ".join(text.split()) for text in page.locator(".ml-title").all_text_contents()]


def pictures(page):
    """What is painted in each panel, once it has stopped moving."""
    return page.evaluate(
        """async () => {
          const canvases = () => [...document.querySelectorAll(".ml-plot canvas:first-child")];
          for (let last, same = 0; ; ) {
            await new Promise(requestAnimationFrame);
            const now = canvases().map(canvas => canvas.toDataURL());
            same = now.join() === last ? same + 1 : 0;
            if (same === 3) return now;
            last = now.join();
          }
        }"""
    )


def settled(page, title=""):
    """Wait until the figure follows its controls, and has words in a title. Give its pictures."""
    page.locator(".ml-title", has_text=title).first.wait_for(state="attached")
    page.locator(".ml-figure[data-state='']").wait_for()
    return pictures(page)


def middle(page, panel):
    """The pixel at the middle of a panel."""
    box = page.locator(".ml-plot").nth(panel).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, *offsets):
    """Drag the mouse from a pixel through places relative to it."""
    page.mouse.move(*start)
    page.mouse.down()
    for dx, dy in offsets:
        page.mouse.move(start[0] + dx, start[1] + dy, steps=2)
    page.mouse.up()


def press(page, name):
    """Click the figure's button of this name."""
    page.locator(".ml-live").get_by_role("button", name=name, exact=True).click()
