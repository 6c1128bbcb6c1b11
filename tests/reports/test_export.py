"""Exporting stored, executed notebooks: a report carries everything, or a warning names what is missing."""

import base64
import io
import shutil
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

import rummy
from rummy.reports.running.index import write_index
from rummy.reports.running.pages import markdown_to_html
from rummy.reports.running.sanitiser import sanitise
from tests.helpers import FIXTURES, contents

pytestmark = pytest.mark.usefixtures("no_kernel")
EXECUTED = FIXTURES / "executed-1"  # a notebook with every kind of output, and the record that format 1 made of it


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


def shown(markdown, **note):
    return new_output("display_data", {"text/markdown": markdown}, metadata={"rummy": note})


def drawn(name, **note):
    """Return the outputs of ``figure``."""
    caption = shown(f"*Under {name}.*", name=name, caption=True)
    caption.data["text/csv"] = "n\n1\n"
    return new_output("display_data", png_bundle("red"), metadata={"rummy": {"name": name, **note}}), caption


def ran(*outputs):
    return new_code_cell("run()", outputs=list(outputs))


def assert_in_order(words, markdown, page):
    """Both forms of a report have each of the words once, in this order."""
    for text in markdown, str(page.body):
        assert sorted(words, key=text.index) == words and {text.count(each) for each in words} == {1}


def test_a_report_opens_with_its_question_its_first_answer_and_the_figure_after_that():
    markdown, page = export(
        new_markdown_cell("```\n# comment\n```\n\n# Why?\nIntro."),
        ran(shown("*Rules.*", heading="Rules."), shown("Weak.", answer=True, warning="Weak."), *drawn("early")),
        ran(shown("Because.", answer=True), shown("Aside."), *drawn("next", title="Picture")),
        ran(shown("Later.", answer=True), shown("Draft.", answer=True, warning="Draft.")),
    )
    top = ["Why?", "Weak.", "Because.", "Picture", "Under next.", "Rules.", "Draft."]
    assert_in_order([*top, "comment", "Intro.", "Under early.", "Aside.", "Later."], markdown, page)
    index, index_page = Path("reports/README.md").read_text(), read_page("reports/index.html")
    assert_in_order(["Why?", "Weak.", "Draft.", "Because.", "mine/next.png", "Rules."], index, index_page)
    assert "Later." not in index and len(index_page("img")) == 1


def test_with_no_figure_after_the_answer_the_first_one_serves_and_a_term_is_explained_where_it_now_comes_first():
    first, second = drawn("one", explanations=["A bot."]), drawn("two", explanations=["A bot.", "A unit."])
    markdown, page = export(ran(shown("Intro."), *first, *second, shown("Because.", answer=True)))
    assert_in_order(["Because.", "Under one.", "A bot.", "Intro.", "Under two.", "A unit."], markdown, page)


def test_a_notebook_without_an_answer_keeps_its_order():
    markdown, page = export(new_markdown_cell("# Why?\nIntro."), ran(shown("Rules.", heading="Rules."), *drawn("one")))
    assert_in_order(["Why?", "Intro.", "Rules.", "Under one."], markdown, page)


def test_the_index_takes_an_answer_and_a_figure_from_a_record_of_the_first_release():
    shutil.copytree(EXECUTED / "report", "old/mine")
    write_index(Path("old"))
    page = read_page("old/index.html")
    assert "Sizes 5, see x." in page.get_text() and page.img["src"] == "mine/figure-1.jpg"
    assert "](other/" not in Path("old/README.md").read_text(encoding="utf-8")


def test_a_link_in_markdown_is_live_only_once_its_report_exists_and_a_check_does_not_mind():
    Path("other.ipynb").write_text(nbformat.writes(new_notebook(cells=[new_markdown_cell("## The end?")])))
    markdown, page = export(ran(shown("1: [see *[it]*](other.ipynb#The-end?), [here](#top)", answer=True)))
    assert "](../" not in markdown and not page.select("p a[href^='..']") and rummy.reports.check_reports() == []
    rummy.reports.write_reports("other.ipynb")
    assert "[see *[it]*](../other/README.md#the-end)" in Path("reports/mine/README.md").read_text()
    assert "(other/README.md#the-end), [here](mine/README.md#top)" in Path("reports/README.md").read_text()
    assert read_page("reports/mine/report.html").p.a["href"] == "../other/report.html#the-end"
    assert read_page("reports/other/report.html").h2["id"] == "the-end" and rummy.reports.check_reports() == []


def test_links_to_headings_work_as_github_or_jupyterlab_spell_them_and_in_a_translation(monkeypatch):
    monkeypatch.setattr("rummy.reports.running.links.catalogue", lambda _: {"## The odds": "## 확률은 얼마?"})
    links = "[a](#What's-*it*-cost?) [b](#whats-it-cost-1) [c](#확률은-얼마?) [d](#the-odds) [e](#My.Own)"
    headings = "## What's *it* cost?\n## What's *it* cost?\n## 확률은 얼마?\n<a id='My.Own'></a>"
    _, page = export(new_markdown_cell(links), new_markdown_cell(headings))
    first, second, korean, own = (each["id"] for each in page.select("[id]"))
    assert [unquote(link["href"][1:]) for link in page.p("a")] == [first, second, korean, korean, own]


def test_ranges_are_not_struck_through_and_excel_can_tell_that_a_table_is_korean():
    table = new_output("display_data", {"text/markdown": "표", "text/csv": "이름\n1\n"})
    markdown, page = export(new_markdown_cell("1~2장, 3장~4장 ~~gone~~ `5~6` $a~b$ <https://a.b/c~d>"), ran(table))
    assert markdown.startswith("1&#126;2장, 3장&#126;4장 ~~gone~~ `5~6` $a~b$ <https://a.b/c~d>")
    assert page.p.get_text().startswith("1~2장, 3장~4장")
    assert Path("reports/mine/table-1.csv").read_bytes() == "이름\n1\n".encode("utf-8-sig")
    assert rummy.reports.check_reports() == []


@pytest.mark.parametrize(
    "html",
    [
        "<style>@import 'remote.css';</style>",
        r"<style>@\69mport 'remote.css';</style>",
        "<style>p { background: URL(remote.png) }</style>",
        "<style>p { background: image-set('#a' 1x, 'remote.png' 2x) }</style>",
        "<style></ style><img src=x onerror=remote()></style>",
        "<svg><style>@im<g></g>port 'remote.css';</style></svg>",
        "<a title='<style>'></a><style>@import 'remote.css';</style>",
        "<p style='background: &#117;rl(remote.png)'>a</p>",
        "<svg><use href='remote.svg#a'/></svg>",
        "<table background='remote.png'></table>",
        "<link rel='stylesheet' href='remote.css'>",
        "<a href='java\nscript:remote()'>a</a>",
    ],
)
def test_nothing_runs_or_loads_and_a_warning_says_so(html):
    warnings = []
    clean = sanitise(html, warnings.append)
    assert "remote" not in clean and warnings and clean.count("<") == clean.count(">")


def test_a_style_in_a_markdown_cell_is_in_neither_form_if_it_loads_a_file():
    markdown, page = export(new_markdown_cell("<style>@import 'remote.css';</style>\n\nUse `<style>a</style>`."))
    assert markdown == "Use `<style>a</style>`.\n" and "remote" not in str(page)


def test_styled_tables_formulas_and_drawings_pass_whole():
    styled = pd.DataFrame({"a": [1, -2]}).style.bar().background_gradient().set_caption("Mine").to_html()
    formula = r"$$\sqrt[3]{\hat x} \left(\sum_i^n \binom{a}{b}\right) \begin{pmatrix}1&2\end{pmatrix} \text{ a}\,$$"
    drawing = '<svg viewBox="0 0 2 2"><circle r="1" fill="url(#shade)"></circle></svg>'
    for html in styled, markdown_to_html(formula), drawing:
        before, after = (BeautifulSoup(each, "html.parser") for each in (html, sanitise(html, pytest.fail)))
        assert [(tag.name, tag.attrs) for tag in after()] == [(tag.name, tag.attrs) for tag in before()]
        assert [tag.string for tag in after("style")] == [tag.string for tag in before("style")]


def test_the_page_is_whole_and_still_and_a_warning_names_each_thing_left_out(everything, capsys):
    (folder,) = rummy.reports.write_reports("mine.ipynb")
    named = [
        "Markdown cell 1: the image gone.png",
        "the notebook other",
        "the file data.csv",
        r"Markdown cell 2: the formula \bad{x}",
        "<a> loses its href, onclick",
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
        assert markdown.startswith("![hand](image-1.png) ![pasted](image-2.png) ")
        assert "../%ED%9B%8C%EB%9D%BC-%ED%8C%A8/README.md" in markdown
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


def test_a_dollar_is_escaped_as_github_needs_and_a_diagram_is_warned_of(capsys):
    cells = r"\\$5 and `\\$6`", "```mermaid\ngraph TD; A-->B\n```", '<center title="$a$">$x^2$ for $1 or $3</center>'
    markdown, page = export(*map(new_markdown_cell, cells))
    assert markdown.startswith(r"\$5 and `\\$6`") and "Markdown cell 2: a Mermaid diagram" in capsys.readouterr().err
    assert len(page("math")) == 1 and "for $1 or $3" in page.get_text()


@pytest.mark.parametrize(
    ("source", "text", "formulas"),
    [
        ("<div>$a<b$ and $c>d$</div>", "a<b and c>d", 2),
        ("<table><tr><td>$p &lt; 5$</td></tr></table>", "p<5", 1),
        ("| x |\n|---|\n| $P(A|B)$ |", "x P(A|B)", 1),
        (r"<center>\begin{equation}a\end{equation} \\(b\\) and \$5</center>", "a b and $5", 2),
        ("    $a$\n\n~~~\n$b$\n~~~\n[c](http://a.b/$d$) `$e$`", "$a$ $b$ c $e$", 0),
    ],
)
def test_a_formula_is_drawn_wherever_jupyterlab_draws_it(source, text, formulas):
    page = BeautifulSoup(sanitise(markdown_to_html(source), pytest.fail), "html.parser")
    assert (" ".join(page.get_text().split()), len(page("math"))) == (text, formulas)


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
