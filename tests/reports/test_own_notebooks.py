"""Running anyone's notebook in a real kernel. What needs no kernel is in test_export and test_checking."""

import base64
import io
import json
import subprocess
import sys
import time

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from papermill.clientwrap import PapermillNotebookClient
from PIL import Image

import rummy
from rummy.reports.running import execution
from rummy.reports.running.report_spec import ReportSpec
from tests.helpers import contents, notebook

pytestmark = pytest.mark.xdist_group("own notebooks")


def png(colour):
    Image.new("RGB", (4, 4), colour).save(buffer := io.BytesIO(), "png")
    return buffer.getvalue()


EVERYTHING = """
import sys, ipywidgets, pandas as pd, tqdm
from IPython.display import HTML, Javascript, Math, display
from matplotlib.figure import Figure
from rummy.reports import answer, figure, table

display(pd.DataFrame({"styled": [41.5]}).style.set_properties(color="teal"))
display(HTML("<p>some <u>markup</u></p>\\n\\n<script>alert(1)</script>"), Math(r"\\frac{a}{b}"))
display(pd.Series([5, 6], index=[17, 99]))
display(ipywidgets.IntSlider(), Javascript("1"))
for step in [*tqdm.tqdm(range(3)), *tqdm.tqdm(range(3), file=sys.stdout)]:
    pass
print("|seat|53%|47%|")
display({"mean": 777.5, "ax": pd.Series([1]).plot(ax=Figure().subplots())})
print("a remark", file=sys.stderr)
answer("**Sizes {sizes} and {count}**, says {name}.", sizes=sum(sizes), count=count, name=["<i>*me*"])
table(pd.DataFrame({"x": [1]}), "named")
figure(pd.Series([1, 2]).plot(title="Up"), "rising")
pd.Series([2, 1]).plot()
"""


@pytest.mark.slow
def test_everything_is_carried_or_named(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my picture.png").write_bytes(png("red"))
    pasted = {"image.png": {"image/png": base64.b64encode(png("blue")).decode()}}
    cells = [
        new_markdown_cell(
            "# Mine\n![a](attachment:image.png) ![b](my%20picture.png) ![c](gone.png)", attachments=pasted
        ),
        new_code_cell("sizes = (1,)\ncount = 1", metadata={"tags": ["parameters"]}),
        new_code_cell(EVERYTHING),
        new_code_cell("%time total = sum(range(10**5))"),
        new_code_cell("print('aside')", metadata={"tags": ["remove_cell"]}),
        new_raw_cell("raw"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "mine.ipynb")
    (folder,) = rummy.reports.write_reports("mine.ipynb", parameters={"sizes": (2, 3), "count": np.int64(7)})
    warned, files = [line for line in capsys.readouterr().err.splitlines() if "Warning" in line], contents(folder)
    named = ["Markdown cell 1: the image gone.png", "<script>", "a widget", "javascript", "a remark", "raw cell 1"]
    assert len(warned) == len(named) and all(words in line for words, line in zip(named, warned, strict=True))
    page, markdown = files["report.html"].decode(), files["README.md"].decode()
    assert all(each in page for each in ["color: teal", "41.5", "<u>markup</u>", "<mfrac>", "&lt;i&gt;*me*"])
    assert all(each in markdown for each in ["41.5", "markup", r"$$\frac{a}{b}$$", "| 17 | 5 |", "![Up](rising.png)"])
    assert "|seat|53%|47%|" in markdown and "777.5" in markdown
    assert not any(
        each in text for each in ["```text\n<Axes", "Slider", "it/s", "alert", "aside"] for text in (page, markdown)
    )
    assert (files["image-1.png"], files["image-2.png"]) == (png("blue"), png("red")) and page.count(
        "data:image/png"
    ) == 4
    assert files["mine.ipynb"].count(b"print('aside')") == 1  # Papermill would keep a second copy of the source
    assert files["named.csv"] == b"x\n1\n" and "**Sizes 5 and 7**" in (folder.parent / "README.md").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import sys\nsys.exit(0)", "code cell 2, line 2: It called sys.exit"),
        ("exit()", "called exit() in code cell 2"),
        ("\nx = 1\n%nonsense", "code cell 2, line 3: UsageError: Line magic function `%nonsense` not found"),
        ("x = 1\nx = = 2", "code cell 2, line 2: SyntaxError"),
    ],
)
def test_an_error_names_its_cell_and_line_and_nothing_is_published(tmp_path, cli, source, said):
    code, _, err = cli(
        "report", notebook(tmp_path / "bad.ipynb", "print(1)", source, "print(2)"), "--out", tmp_path / "out"
    )
    assert code == 2 and said in err and not contents(tmp_path / "out")


@pytest.mark.slow
def test_a_check_sees_what_a_figure_draws(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.yml").write_text("extends: hula\n")
    notebook(tmp_path / "drawn.ipynb", "import rummy\nrummy.simulate('house.yml', games=50).score.plot.hist();")
    assert cli("report", "drawn.ipynb")[0] == cli("report", "--check")[0] == 0
    (tmp_path / "house.yml").write_text("extends: hula\njokers: 1\n")
    code, out, _ = cli("report", "--check")
    assert code == 1 and "figure-1.png" in out
    record = tmp_path / "reports" / "drawn" / "record.json"
    record.write_text(json.dumps({key: each for key, each in json.loads(record.read_text()).items() if key != "drawn"}))
    code, out, _ = cli("report", "--check")
    assert code == 1 and "none to compare" in out


@pytest.mark.slow
def test_a_check_sees_the_rules_behind_a_saved_picture_and_refuses_one_with_no_numbers(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.yml").write_text("extends: hula\n")
    notebook(tmp_path / "saved.ipynb", "import rummy\nrules = rummy.load_rules('house.yml')\nprint('Here is my plot')")
    assert cli("report", "saved.ipynb")[0] == 0
    (tmp_path / "house.yml").write_text("extends: hula\njokers: 1\n")
    code, out, _ = cli("report", "--check")
    assert code == 1 and "jokers in house.yml" in out and "none to compare" in out


def test_a_parameter_that_nothing_reads_is_refused(tmp_path, cli):
    path = notebook(tmp_path / "n.ipynb", "hula = start(globals())", parameters="rules = 'hula'\npayout = 'places'")
    code, _, err = cli("report", path, "--out", tmp_path)
    assert code == 2 and "Did you mean 'stakes'" in err


@pytest.mark.parametrize("use", ['say(f"# {title}")', "print(f'''\n# {title}''')", "%%time\n1\ntitle", "'#', title"])
def test_a_hash_in_a_string_begins_no_comment(tmp_path, use):
    path = notebook(tmp_path / "n.ipynb", "hula = start(globals())", use, parameters="title = '#1'")
    assert ReportSpec(path, parameters={"title": "Club #2"}).prepared.parameters == {"title": "Club #2"}
    notebook(path, "hula = start(globals())  # title", parameters="title = '#1'")
    with pytest.raises(rummy.RummyError, match="never used"):
        ReportSpec(path).prepared  # noqa: B018


def test_a_setting_changes_the_notebooks_own_rules_or_is_refused(tmp_path):
    path = notebook(tmp_path / "n.ipynb", parameters="rules, seed = 'hoola', 1")
    assert ReportSpec(path, None, {"players": 5}).prepared.rules == [rummy.load_rules("hoola", players=5)]
    notebook(path, parameters="rules = 'hoo' + 'la'")
    with pytest.raises(rummy.RummyError, match="Give --rules too"):
        ReportSpec(path, None, {"players": 5}).prepared  # noqa: B018


@pytest.mark.slow
def test_every_plot_is_shown_and_a_list_may_be_typed_with_commas(tmp_path, cli):
    draw = "rummy.plots.lines(rummy.Estimate.table({n: rummy.Estimate.share(n, 9) for n in hits}, 'k'), x='k')"
    path = notebook(tmp_path / "n.ipynb", "import rummy", draw, draw, "hits", parameters="hits = [1]")
    assert cli("report", path, "--out", tmp_path / "out", "--param", "hits=2,3")[0] == 0
    assert "(figure-2.png)\n\n```text\n[2, 3]" in (tmp_path / "out" / "n" / "README.md").read_text()


@pytest.mark.slow
def test_no_output_is_lost_when_a_cell_prints_faster_than_it_is_read(tmp_path, monkeypatch):
    """The reader stalls until ZeroMQ's buffers are full, and then takes longer than Papermill would wait."""
    process = PapermillNotebookClient.process_message

    def slowly(self, message, *details):
        text = message["content"].get("text", "")
        time.sleep(6 if text.startswith("0 ") else 0.003)
        return process(self, message, *details)

    monkeypatch.setattr(PapermillNotebookClient, "process_message", slowly)
    path = notebook(tmp_path / "n.ipynb", "for line in range(4000):\n    print(line, ' ' * 8000, flush=True)")
    (executed,) = execution.execute_all([ReportSpec(path)], None, None, False)
    printed = "".join(output.text for output in executed.cells[-1].outputs)
    assert printed.split() == [str(line) for line in range(4000)]


@pytest.mark.slow
def test_compiling_is_announced_and_helped_only_when_it_happens(tmp_path, monkeypatch, cli):
    helpers = []

    def compile_ahead(environment):
        helpers.append(subprocess.Popen([sys.executable, "-c", ""]))
        return helpers[-1]

    monkeypatch.delenv("RUMMY_WORKERS", raising=False)
    monkeypatch.setattr(execution, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(execution, "cores", lambda: 2)
    monkeypatch.setattr(execution, "_compile_ahead", compile_ahead)
    path = notebook(tmp_path / "n.ipynb", "import rummy\nrummy.solve(rack='R1')", parameters="rules = 'hula'")
    first, second = (cli("report", path, "--rules", "both", "--out", tmp_path / "out")[2] for _ in range(2))
    assert "Compiling the Rummikub solver" in first and "Warning" not in first
    assert "ompil" not in second and len(helpers) == 1
