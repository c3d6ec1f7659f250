"""The web page, and the command that writes it."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from workbench.checking.library import bundled_folder, load
from workbench.faults import InputError
from workbench.report.document.chapters import bundled_chapters
from workbench.report.document.mathml import to_mathml
from workbench.report.document.model import code, math
from workbench.report.document.page import web_page
from workbench.report.document.publishing import publish
from workbench.report.document.rereading import Rereader
from workbench.runtime.outputs import writing


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.mark.slow
def test_the_page_in_a_browser(lecture, browser, tmp_path):
    file = tmp_path / "lecture.html"
    file.write_text(web_page(lecture), encoding="utf-8")
    page = browser.new_page(viewport={"width": 360, "height": 700})
    requests, faults = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda fault: faults.append(fault))
    page.goto(file.as_uri())

    assert page.title().startswith("A lecture")
    assert '<script>document.title = "ran"</script>' in page.inner_text("main")
    assert page.locator("main script, main img").count() == 0
    assert page.locator("#claim-three_points figure svg").is_visible()
    assert page.inner_text("#claim-too_bold .verdict") == "✗ refuted"
    assert page.locator("#claim-too_bold tbody tr").all_text_contents() == ["x1/2", "x21/4"]
    assert page.text_content("#claim-slip .bad .formula") == "≤x+1"
    assert page.get_attribute("#claim-leaning .grounds a", "href") == "#claim-trusting"
    assert page.text_content("#claim-leaning .findings").split() == ["Cites(known)", "x2≥x"]
    assert page.text_content("#claim-found .reasons") == "by inclusion"
    assert page.evaluate("[...document.querySelectorAll('nav a')].every(a => document.querySelector(a.hash))")

    shown = page.locator("#claim-tail .step:visible")
    assert shown.count() == 0
    page.locator("#claim-tail").get_by_role("button", name="Next step").click()
    assert shown.count() == 1
    for key, count in (("ArrowRight", 2), ("Enter", 3), ("ArrowLeft", 2), ("PageDown", 3)):
        page.keyboard.press(key)
        assert shown.count() == count

    steps = page.locator(".step").count()
    assert page.locator(".step:visible").count() < steps
    page.emulate_media(media="print")
    assert (page.locator(".step:visible").count(), page.locator("button:visible").count()) == (steps, 0)
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Show all proofs").click()
    assert page.locator(".step:visible").count() == steps
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert (requests, faults) == ([file.as_uri()], [])

    plain = browser.new_page(java_script_enabled=False)
    plain.goto(file.as_uri())
    assert (plain.locator(".step:visible").count(), plain.locator("button").count()) == (steps, 0)


def test_a_structured_proof_keeps_its_nesting(lecture):
    (claim,) = (claim for claim in lecture.chapters[0].claims if claim.name == "squares")
    rows = [(row.depth, row.body[0].text.strip(), row.body[1].text) for row in claim.proof]
    assert rows[1:] == [
        (0, "Case", r"t \ge 0"),
        (1, "Take", "s = t"),
        (0, "Case", "t < 0"),
        (1, "Take", "s = -t"),
    ]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\text{<b>&lt;}", "<b>&lt;"),
        (r"\mathit{a\_b} < \operatorname{<i>}(1)", "a_b<<i>(1)"),
        (r"\Bigl\{\Bigl\lceil x\Bigr\rceil\Bigr\}", "{⌈x⌉}"),
        (r"\href{page}{x}", r"\href{page}{x}"),
        (r"x^{<b>", r"x^{<b>"),
    ],
)
def test_text_in_a_formula_stays_text(latex, text):
    markup = str(to_mathml(latex)).replace("<wbr>", "")
    assert "".join(ElementTree.fromstring(f"<p>{markup}</p>").itertext()) == text


@pytest.mark.parametrize(
    ("text", "node"),
    [
        ("x^2 >= x", math(r"x^{2} \ge x")),
        ("x + 1", math("x + 1")),
        ("≈ 0.5", math(r"\approx  0.5")),
        ("a, b", code("a, b")),
    ],
)
def test_a_result_is_typeset_only_as_what_it_says(text, node):
    assert Rereader()(text) == node


def test_each_bundled_chapter_follows_those_that_it_uses():
    chapters = bundled_chapters(load([]))
    assert sorted(source.path for source in chapters) == sorted(bundled_folder().glob("[a-z]*.md"))
    uses = [(used, source) for source in chapters for used in source.used.values()]
    assert uses and all(chapters.index(used) < chapters.index(source) for used, source in uses)


def test_the_command_on_each_kind_of_file(write, command):
    write("notes/a.wb", "use z\nclaim first\n  show 1 < 0\n")
    write("notes/z.tex", "Prose.\n\\begin{workbench}\nclaim second\n  show $1 \\le 2$\n\\end{workbench}\n")
    Path("notes/broken.md").write_bytes(b"\0\0\0\x81\0")
    done = command("report", "notes", "-o", "out.html", "--json")
    told, page = json.loads(done.stdout), Path("out.html").read_text(encoding="utf-8")
    assert (done.returncode, told["files"]) == (1, ["out.html"])
    assert [claim["verdict"] for claim in told["claims"]] == ["refuted", "error", "proved"]
    assert page.index('id="claim-second"') < page.index('id="claim-first"') < page.index('id="claim-broken')


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("out.pdf", {}, "must end in"),
        ("out.html", {"beamer": True}, "are for LaTeX"),
        ("missing/out.html", {}, "no folder"),
        ("used.tex", {}, "overwrite used.tex, which this run reads"),
        ("workbench.sty", {}, "give no files"),
    ],
)
def test_a_wrong_call_writes_nothing(write, output, options, message):
    write("used.tex", "\\begin{workbench}\nclaim a\n  show 1 = 1\n\\end{workbench}\n")
    write("notes.wb", "use used\nclaim b\n  show 2 = 2\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(InputError, match=message), writing(print) as outputs:
        publish(["notes.wb"], Path(output), outputs, 10, **options)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
