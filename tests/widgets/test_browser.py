"""The explorer, the replay and the practice table, in real JupyterLab in a real browser.

Set RUMMY_SCREENSHOTS to a folder to keep pictures.
"""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

import rummy
from tests.helpers import BROWSER, QUIET

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not BROWSER, reason="no browser: install Chromium, or set RUMMY_BROWSER to one"),
    pytest.mark.xdist_group("browser"),
]
expect.set_options(timeout=120_000)
NO_PAUSE = "const wait = setTimeout; setTimeout = (run, ms, ...rest) => wait(run, ms === 700 ? 5 : ms, ...rest);"

STALLING = """
import os, time

class Stalls(rummy.hula.Steady):
    name = "steady"

    def discard(self, view):
        if os.path.exists("stall"):
            os.remove("stall")
            while True:
                time.sleep(0.05)
        return super().discard(view)

rummy.practice(hula, Stalls, seed=1)"""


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
    # The default of JupyterLab 4.4 to 4.6, under which an interrupt would not reach a widget.
    (settings / "kernels-settings.jupyterlab-settings").write_text('{"commsOverSubshells": "perCommTarget"}')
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
                page.add_init_script(NO_PAUSE)
                yield page, f"http://127.0.0.1:{port}", home / "mine"
        finally:
            for process in psutil.Process(server.pid).children(recursive=True):
                process.kill()  # asked to stop while a kernel restarts, JupyterLab may never do so


def run_cell(page, text):
    expect(page.get_by_text("Python 3 (Rummy Lab) | Idle")).to_be_visible()
    page.locator(".jp-CodeCell .cm-content", has_text=text).locator("visible=true").first.click()
    page.keyboard.press("Control+Enter")


def keep(page, name):
    if folder := os.environ.get("RUMMY_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_the_lab_opens_on_first_steps_and_a_replay_steps(lab):
    page, address, _ = lab
    page.goto(f"{address}/?token=test")
    run_cell(page, "games = 5_000")
    run_cell(page, "reports.start")
    run_cell(page, "rummy.replay(hula, 3")
    expect(page.get_by_text("game 3 of seed 1. The deal.")).to_be_visible()
    for step in "Next", "Next", "Back":
        page.get_by_role("button", name=step).click()
    expect(page.get_by_text("Move 1: Seat 0 draws")).to_be_visible()
    page.get_by_role("button", name="End", exact=True).click()
    scores = ", ".join(map(str, rummy.replay("hula", 3).transcript["scores"]))
    expect(page.get_by_text(f"Scores: {scores}.")).to_be_visible()
    keep(page, "replay")


def test_the_explorer_redraws_and_saves(lab):
    page, address, folder = lab
    page.goto(f"{address}/lab/workspaces/second/tree/explorer.ipynb?token=test")
    run_cell(page, 'rules = "hula"')
    run_cell(page, "rummy.explore")
    page.get_by_label("lone_seven (7 단독").uncheck()
    expect(page.get_by_text(rummy.load_rules("hula").settings()["lone_seven"].meaning)).to_be_visible()
    page.get_by_label("stakes (").select_option("places")
    expect(page.get_by_text("stakes=places")).to_be_visible()
    expect(page.get_by_text("14.80%")).to_be_in_viewport()
    page.get_by_role("button", name="Save rules").click()
    expect(page.get_by_text("Saved my-hula.yml")).to_be_visible()
    assert rummy.load_rules(folder / "my-hula.yml") == rummy.load_rules("hula", lone_seven=False, stakes="places")
    keep(page, "explorer")


def test_a_round_by_mouse_and_keyboard_and_its_review(lab):
    page, address, folder = lab
    notebook = json.loads((folder / "practice.ipynb").read_text(encoding="utf-8"))
    notebook["cells"][4]["source"] = STALLING
    (folder / "table.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"{address}/lab/workspaces/third/tree/table.ipynb?token=test")
    for text in 'bots = "master"', "reports.start", "rummy.practice":
        run_cell(page, text)
    page.locator(".jp-CodeCell .cm-content", has_text="rummy.practice").click()
    page.keyboard.press("Control+End")
    page.keyboard.type("  # mine")  # an edit that Ctrl+Z could take back
    table = page.locator(".rummy-practice")

    def press(*keys):
        for key in keys:
            expect(table).to_have_attribute("aria-busy", "false")
            page.keyboard.press(key)
        expect(table).to_have_attribute("aria-busy", "false")

    def is_in_view(selector):
        expect(table.locator(selector).first).to_be_in_viewport(ratio=1)

    expect(table.locator(".action")).to_have_text(["DrawD", "TakeT"])
    table.locator(".title").click()
    press("s")
    expect(table.get_by_role("status")).to_contain_text("this hand's is 37")
    is_in_view(".refused")
    table.locator("[data-id=top]").click()
    expect(table.locator(".partner")).to_have_count(2)
    for card in "9H", "9D":
        table.locator(".hand").get_by_label(card).click()
    table.get_by_role("button", name="New meld").click()
    expect(table.locator(".meld .card")).to_have_count(3)
    press("u", "u", "g")
    expect(table.locator(".hand .card")).to_have_text(["A♦", "3♠", "4♥", "5♠", "6♣", "9♥", "9♦"])
    press("g")
    page.keyboard.type("d12")  # faster than Python answers
    expect(table.locator(".hand [aria-pressed=true]")).to_have_count(2)
    for key in "ArrowUp ArrowDown Home End PageDown Tab Shift+Tab Escape Control+ArrowDown Control+Enter".split():
        press("ArrowLeft", key, key)
        expect(page.locator(".rummy-practice:focus-within")).to_have_count(1)
    for keys in "Control+z", "Control+z Control+z Control+y", "ArrowDown x", "Shift+ArrowUp x", "Enter x", "z v y":
        table.evaluate("table => table.closest('.jp-Cell').focus()")  # as a click beside the table does
        press(*keys.split())
        expect(page.locator(".rummy-practice:focus-within")).to_have_count(1)
    page.locator("[data-command='docmanager:save']").first.click()
    press("Control+z")
    expect(table.locator(".hand .card")).to_have_count(7)  # Ctrl+Z took the draw back
    expect(page.locator(".jp-Cell:has(.rummy-practice) .cm-line").last).to_have_text(
        "rummy.practice(hula, Stalls, seed=1)  # mine"
    )

    (folder / "stall").touch()
    press("d", "ArrowLeft", "Space")
    page.keyboard.press("x")
    while (folder / "stall").exists():
        expect(table.get_by_role("status")).to_contain_text("Thinking")
    page.locator("[data-command='notebook:interrupt-kernel']").click()
    expect(table.get_by_role("status")).to_contain_text("Interrupted")
    press("ArrowLeft", "Space", "x")
    expect(table.locator(".log")).to_contain_text("steady 3 discards")
    while not table.locator(".result").count():
        press("d", "1", "x")
    press("a", "u")
    expect(table.locator(".result")).to_contain_text("not registered")
    is_in_view(".result")
    press("r")
    expect(table.locator(".choice").first).to_contain_text("Turn 1, taking")
    is_in_view(".choice[aria-current=true]")
    keep(page, "practice")
    table.locator(".choice").first.click()
    press("b")
    expect(table.locator(".hint")).to_contain_text("take 9♠")
    press("u", "n")
    expect(table).to_contain_text("Round 2")
    expect(page.get_by_text("Cell 5/15")).to_be_visible()  # no letter reached JupyterLab
    page.locator(".jp-Cell:has(.rummy-practice) .jp-InputPrompt").first.click()
    page.keyboard.press("Shift+Enter")  # runs the cell again
    expect(table.get_by_role("status")).to_contain_text("is saved, at round 2")

    page.locator("[data-command='notebook:restart-kernel']").click()
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(table.get_by_role("status")).to_contain_text("Your game is saved")
