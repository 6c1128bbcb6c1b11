"""The explorer and the replay, in real JupyterLab in a real browser.

Set RUMMY_SCREENSHOTS to a folder to keep pictures.
"""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import rummy
from tests.helpers import BROWSER, QUIET

pytestmark = [
    pytest.mark.skipif(not BROWSER, reason="no browser: install Chromium, or set RUMMY_BROWSER to one"),
    pytest.mark.xdist_group("browser"),
]
expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """(a page, the lab's address, its folder)."""
    home = tmp_path_factory.mktemp("lab")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = home / "settings" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false", "checkForUpdates": false}')
    environment = os.environ | {
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "spaces"),
    }
    flags = ["--no-browser", "--ip=127.0.0.1", "--IdentityProvider.token=test", "--LabApp.extension_manager=readonly"]
    with subprocess.Popen(
        [sys.executable, "-m", "rummy", "lab", home / "mine", "--port", f"{port}", *flags], env=environment
    ) as server:
        try:
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert server.poll() is None
                time.sleep(0.2)
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=BROWSER, args=QUIET).new_page(
                    viewport={"width": 1400, "height": 1100}
                )
                page.set_default_timeout(120_000)
                yield page, f"http://127.0.0.1:{port}", home / "mine"
        finally:
            server.terminate()


def run_cell(page, text):
    expect(page.get_by_text("Python 3 (Rummy Lab) | Idle")).to_be_visible()
    page.locator(".jp-CodeCell .cm-content", has_text=text).locator("visible=true").first.click()
    page.keyboard.press("Control+Enter")


def keep(page, name):
    if folder := os.environ.get("RUMMY_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_the_lab_opens_on_first_steps_and_a_replay_slides(lab):
    page, address, _ = lab
    page.goto(f"{address}/?token=test")
    run_cell(page, "games = 5_000")
    run_cell(page, "reports.start")
    run_cell(page, "rummy.replay(hula, 3")
    expect(page.get_by_text("game 3 of seed 1. The deal.")).to_be_visible()
    page.locator(".noUi-handle").focus()
    page.locator(".widget-readout").fill("999")
    page.keyboard.press("Enter")
    scores = ", ".join(map(str, rummy.replay("hula", 3).transcript["scores"]))
    expect(page.get_by_text(f"Scores: {scores}.")).to_be_visible()
    keep(page, "replay")


def test_the_explorer_redraws_and_saves(lab):
    page, address, folder = lab
    page.goto(f"{address}/lab/workspaces/second/tree/explorer.ipynb?token=test")
    run_cell(page, 'rules = "hula"')
    run_cell(page, "rummy.explore")
    page.get_by_label("lone_seven (7 단독").uncheck()
    expect(page.get_by_text("14.80%")).to_be_visible()
    page.get_by_role("button", name="Save rules").click()
    expect(page.get_by_text("Saved my-hula.yml")).to_be_visible()
    assert rummy.load_rules(folder / "my-hula.yml") == rummy.load_rules("hula", lone_seven=False)
    keep(page, "explorer")
