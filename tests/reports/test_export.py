"""Exporting stored, executed notebooks: a report carries everything, or a warning names what is missing."""

import base64
import io
import json
import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

import rummy
from tests.helpers import FIXTURES, contents

pytestmark = pytest.mark.usefixtures("no_kernel")
EXECUTED = FIXTURES / "executed-1"  # a notebook with every kind of output, and the report that format 1 made of it


def png(colour):
    Image.new("RGB", (4, 4), colour).save(buffer := io.BytesIO(), "png")
    return buffer.getvalue()


def png_bundle(colour):
    return {"image/png": base64.b64encode(png(colour)).decode()}


def read_page(path):
    return BeautifulSoup(Path(path).read_bytes(), "html.parser")


def export(*cells, **options):
    """Return the Markdown and the page of a notebook with these cells."""
    nbformat.write(new_notebook(cells=list(cells)), "mine.ipynb")
    (folder,) = rummy.reports.write_reports("mine.ipynb", **options)
    return (folder / "README.md").read_text(encoding="utf-8"), read_page(folder / "report.html")


@pytest.fixture
def everything():
    shutil.copy(EXECUTED / "notebook.json", "mine.ipynb")
    Path("my picture.png").write_bytes(png("red"))


def test_the_text_the_tables_and_the_record_are_as_in_stored_reports(everything):
    (folder,) = rummy.reports.write_reports("mine.ipynb")
    for stored in (EXECUTED / "report").iterdir():
        now, then = (folder / stored.name).read_text(encoding="utf-8"), stored.read_text(encoding="utf-8")
        if stored.name == "record.json":  # which may gain keys
            assert json.loads(now).items() >= json.loads(then).items()
        else:
            assert now == then, stored.name
    assert Path("reports/README.md").read_text(encoding="utf-8") == (EXECUTED / "index.md").read_text(encoding="utf-8")


def test_the_page_is_whole_and_still_and_a_warning_names_each_thing_left_out(everything, capsys):
    (folder,) = rummy.reports.write_reports("mine.ipynb")
    named = [
        "Markdown cell 1: the image gone.png",
        "the notebook other",
        "the file data.csv",
        r"Markdown cell 2: the formula \bad{x}",
        "<iframe>",
        "code cell 3: <script>",
        "a widget",
        "application/javascript",
        "application/json",
        "an output (text/plain)",
        "<iframe>",
        "stderr, which is left out: e.",
        "the notebook other.ipynb",
        "the name Named is used twice",
        "raw cell 1",
    ]
    for words, line in zip(named, capsys.readouterr().err.splitlines(), strict=True):
        assert line.startswith("Warning: mine.ipynb, ") and words in line
    page = read_page(folder / "report.html")
    assert all(each in str(page) for each in ["color: teal", "41.5", "<u>markup</u>", "<mfrac>"])
    assert not any(each in str(page) for each in ["<Axes", "Slider", "it/s", "alert", "aside", "javascript:"])
    assert not page.select("script, iframe, link, [onclick]")
    assert [image["src"] for image in page("img") if not image["src"].startswith("data:image/")] == ["gone.png"]
    table = page.select_one("a[download='named.csv']")["href"].removeprefix("data:text/csv;base64,")
    assert base64.b64decode(table) == (folder / "named.csv").read_bytes()
    assert [cell["data-name"] for cell in page.select_one("table.list tbody tr")("td")] == list("abcdef")


@pytest.mark.parametrize("stem", ["훌라%20패", "%ED%9B%8C%EB%9D%BC%20%ED%8C%A8", "%ed%9b%8c라%20패"])
def test_an_address_may_be_partly_percent_encoded(stem, capsys):
    Path("훌라 패.png").write_bytes(png("red"))
    Path("훌라 패.ipynb").touch()
    source = f"![hand]({stem}.png) ![pasted](attachment:{stem}.png) [more]({stem}.ipynb)"
    for key in "훌라 패.png", f"{stem}.png":
        markdown, page = export(new_markdown_cell(source, attachments={key: png_bundle("blue")}))
        assert (
            markdown
            == "![hand](image-1.png) ![pasted](image-2.png) [more](../%ED%9B%8C%EB%9D%BC-%ED%8C%A8/README.md)\n"
        )
        embedded = [base64.b64decode(image["src"].partition(",")[2]) for image in page("img")]
        assert embedded == [png("red"), png("blue")] and not capsys.readouterr().err


@pytest.mark.parametrize("start", ["![a](", "![a](attachment:", "[a](", "[a](attachment:"])
@pytest.mark.parametrize("suffix", ["png", "ipynb"])
def test_a_warning_names_an_image_or_a_link_that_leads_nowhere(start, suffix, capsys):
    export(new_markdown_cell(f"{start}없는%20패.{suffix}) [bundled](rare-endings.ipynb)"))
    (warning,) = capsys.readouterr().err.splitlines()
    assert f"없는 패.{suffix}" in warning


def test_an_address_that_cannot_be_replaced_gets_a_warning(capsys):
    Path("a_b.png").write_bytes(png("red"))
    export(new_markdown_cell("<img src='a&#95;b.png'>"))
    assert "the address a_b.png is written in a way" in capsys.readouterr().err


def test_a_retina_figure_has_the_width_that_it_has_in_the_notebook():
    retina = new_output("display_data", png_bundle("red"), metadata={"image/png": {"width": 2, "height": 2}})
    markdown, page = export(new_code_cell("plot()", outputs=[retina, new_output("display_data", png_bundle("red"))]))
    assert [image.get("width") for image in page("img")] == ["2", None]
    assert markdown == "![Figure](figure-1.png)\n\n![Figure](figure-2.png)\n"
    assert [Image.open(f"reports/mine/figure-{n}.png").size for n in (1, 2)] == [(2, 2), (4, 4)]
    assert base64.b64decode(page.img["src"].partition(",")[2]) == png("red")


@pytest.mark.parametrize(
    ("source", "text", "formulas"),
    [
        ("Second pays $1 and last pays $3", "Second pays $1 and last pays $3", 0),
        ("From $1-$3, or *$5*, so $x$ wins", "From $1-$3, or $5, so x wins", 1),
        (r"\$x and \$y", "$x and $y", 0),
        (r"\\$x and \\$y", "$x and $y", 0),
        ("$2n$ cards and $ y $ tiles", "2n cards and y tiles", 2),
    ],
)
def test_prices_stay_text_and_formulas_are_drawn(source, text, formulas):
    _, page = export(new_markdown_cell(source))
    assert (page.p.get_text(), len(page("math"))) == (text, formulas)


def test_only_the_sections_about_the_game_of_the_rules_are_kept():
    cells = [new_markdown_cell(tag, metadata={"tags": [tag]}) for tag in ("hula", "rummikub", "both")]
    cells.insert(2, new_markdown_cell("more"))
    parameters = new_code_cell("rules = 'hula'", metadata={"tags": ["parameters"]})
    assert export(parameters, *cells)[0].split() == ["hula", "both"]
    assert export(parameters, *cells, rules="rummikub")[0].split() == ["rummikub", "more", "both"]


def test_pages_link_to_the_other_language_and_to_other_reports_once_those_exist():
    def links(page):
        return [link["href"] for link in read_page(f"reports/{page}").select("a[href]")]

    cells = new_markdown_cell("`1` [2](other.ipynb)"), new_code_cell("lang = 'en'", metadata={"tags": ["parameters"]})
    export(*cells)
    assert links("mine/report.html") == ["../index.html"]
    export(*cells, lang="ko")
    rummy.reports.write_reports(shutil.copy("mine.ipynb", "other.ipynb"))
    assert links("mine/report.html") == ["../index.html", "../ko/mine/report.html", "../other/report.html"]
    assert links("ko/mine/report.html") == ["../index.html", "../../mine/report.html"]
    assert links("index.html") == ["ko/index.html", "mine/report.html", "other/report.html"]
    assert links("ko/index.html") == ["../index.html", "mine/report.html"]


def test_a_second_run_writes_the_same_and_keeps_a_users_files(everything, tmp_path):
    (folder,) = rummy.reports.write_reports("mine.ipynb")
    (folder / "notes.txt").write_text("mine")
    (folder.parent / "README.md").write_text("my own page")
    before = contents(folder.parent)
    rummy.reports.write_reports("mine.ipynb")
    after = contents(folder.parent)
    assert after.pop("rummy-reports.md").startswith(b"# Rummy Lab reports") and after == before
    assert not any(str(tmp_path).encode() in content for content in after.values())
