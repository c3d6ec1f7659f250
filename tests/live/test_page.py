"""The editor, the gallery and the library, used in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from workbench.live.page.folder import EXAMPLES

pytestmark = pytest.mark.slow

DECAY = """\
claim decay
  assume 0 < p < 1; m in N
  show (1 - p)^m <= exp(-p*m)
  proof
    have tangent: 1 - p <= exp(-p)
    (1 - p)^m
      <= exp(-p)^m  by tangent
      = exp(-p*m)
"""
SQUARE = "claim square\n  show x^2 >= 0\n"
HALF = "claim half\n  assume x > 0\n  show x/2 < x\n  proof\n    x/2 < x\n"
# Notes all that the page ever shows as a mark or a verdict, beside the line as it then is.
RECORD = """() => {
  window.seen = [];
  new MutationObserver(() => {
    const lines = [...document.querySelectorAll(".cm-line")].map((line) => line.textContent);
    const visible = (selector) =>
      [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility({ visibilityProperty: true }));
    for (const sign of visible(".signs .sign")) seen.push([lines[sign.dataset.line - 1], sign.dataset.kind]);
    for (const e of visible("#side [data-kind]")) seen.push([`beside ${lines}`, e.dataset.kind]);
  }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
}"""


class Editor:
    def __init__(self, page, server, name, text=None, line=1):
        self.page, self.file, self.keys = page, server.folder / name, page.keyboard
        if text is not None:
            self.file.write_text(text, encoding="utf-8")
        page.goto(f"{server.address}#edit/{name}/{line}")
        expect(page.locator("#name")).to_have_text(name.rpartition(":")[2])

    @property
    def text(self):
        return self.page.evaluate(
            """async () => {
              const { EditorView } = await import(new URL("../codemirror/index.js", document.scripts[0].src));
              return EditorView.findFromDOM(document.body).state.doc.toString();
            }"""
        )

    def press(self, *keys):
        for key in keys:
            self.keys.press(key)

    def go(self, line):
        """To the end of that line."""
        self.page.evaluate("line => { location.hash = `${location.hash}/${line}`; }", line)
        # The page takes the line out of the address as it moves the cursor, which may be there already.
        expect(self.page).not_to_have_url(re.compile(rf"/{line}$"))
        expect(self.page.locator(".cm-lineNumbers .cm-activeLineGutter")).to_have_text(str(line))

    def retype(self, line, text):
        self.go(line)
        self.press("Shift+Home")
        self.keys.type(text)

    def append(self, text):
        self.press("Control+End")
        self.keys.insert_text(text)

    def shows(self, selector, words):
        expect(self.page.locator(selector)).to_contain_text(words)

    def marked(self, line, kind):
        expect(self.page.locator(f'.signs [data-line="{line}"]')).to_have_attribute("data-kind", kind)

    def saved(self):
        expect(self.page.locator("#saved")).to_have_text("Saved")
        return self.file.read_text(encoding="utf-8")

    def choose(self, label):
        self.page.get_by_role("button", name=label).click()


@pytest.fixture
def edit(page, server):
    return lambda *arguments, **options: Editor(page, server, *arguments, **options)


def test_a_proof_is_typed_on_a_blank_page(page, server, edit):
    page.get_by_label("New file").fill("blank")
    page.keyboard.press("Enter")
    expect(page.locator("#side")).to_contain_text("Write a claim")
    page.keyboard.type(
        "claim decay\nassume 0 < p < 1; m in N\nshow (1 - p)^m <= exp(-p*m)\nproof\n", delay=15
    )
    page.keyboard.type("have tangent: 1 - p <= exp(-p)\n", delay=15)
    expect(page.locator("#side h2 .badge")).to_have_text("unfinished")
    expect(page.locator("#facts")).to_contain_text("tangent")
    expect(page.locator("#goal math").first).to_be_visible()
    page.keyboard.type("(1 - p)^m\n  <= exp(-p)^m  by tangent\n= exp(-p*m)", delay=15)
    expect(page.locator("#tally")).to_have_text("1 of 1 claim done")
    assert edit("blank.wb").saved() == DECAY.rstrip()


def test_a_mistake_is_made_and_mended(edit):
    editor = edit("mistake.wb", DECAY)
    editor.marked(7, "holds")
    editor.retype(7, "<= exp(-2*p)^m")
    editor.marked(7, "false")
    editor.shows("#side .example table", "p")
    expect(editor.page.locator("#side svg.curves")).to_be_visible()
    editor.shows(".cm-activeLine .badge", "false")
    editor.shows("#tally", "0 of 1")
    editor.press("Control+Home", "F8")
    editor.shows(".cm-lineNumbers .cm-activeLineGutter", "7")
    editor.retype(7, "<= exp(-p)^m  by tangent")
    editor.shows("#side h2 .badge", "proved")
    assert editor.saved() == DECAY


UNIFORM = """\
claim union
  given finite H
  show Pr[exists h in H: R(h) > Rhat(h)] <= sum(h in H: Pr[R(h) > Rhat(h)])
  proof
    Pr[exists h in H: R(h) > Rhat(h)] <= sum(h in H: Pr[R(h) > Rhat(h)])
"""
HINTS = {
    "name": (UNIFORM, "by union_bound"),
    "spelling": (UNIFORM.rstrip() + "  by union_bund\n", "by union_bound"),
    "assumption": ("claim tangent\n  show log(x) <= x - 1\n", "assume x > 0"),
    "declaration": (UNIFORM.replace("finite ", "").rstrip() + "  by union_bound\n", "given finite H"),
    "proof": (UNIFORM.partition("  proof")[0], "  proof\n"),
}


@pytest.mark.parametrize("kind", HINTS)
def test_a_hint_is_applied_by_a_click_and_by_a_key(edit, kind):
    text, added = HINTS[kind]
    editor = edit(f"hint_{kind}.wb", text, line=text.count("\n"))
    button = editor.page.locator("#fixes button").first
    for apply in (button.click, lambda: editor.press("Control+.")):
        expect(button).to_be_visible()
        editor.shows("#tally", "done")
        apply()
        editor.shows("#tally", "1 of 1")
        assert added in editor.saved()
        editor.press("Control+z")
        assert editor.text == text


def test_completion_offers_own_names_rules_and_theorems(edit):
    editor = edit("names.wb", DECAY.replace("  by tangent", ""), line=7)
    offered = editor.page.get_by_role("option")
    editor.keys.type("  by ")
    expect(offered.first).to_contain_text("tangent")
    editor.shows(".cm-completionInfo", "1 - p <= exp(-p)")
    editor.keys.type("union_b")
    expect(offered.first).to_have_text("union_boundrule")
    editor.press(*["Backspace"] * len("union_b"))
    editor.keys.type("realizable_t")
    expect(offered.first).to_contain_text("realizable_t")
    editor.shows(".cm-completionInfo", "show Pr[")
    editor.page.wait_for_timeout(100)  # CodeMirror ignores keys on a list that has only just opened
    editor.press("Enter")
    assert re.match(r"use \w+\n\nclaim decay\n.*  by realizable_t\w+\n", editor.text, re.DOTALL)


def test_a_sheet_is_finished(page, server, edit):
    page.get_by_role("link", name="Finite classes A sheet").click()
    expect(page.locator("#tally")).to_have_text("Mark so far: 0 of 6")
    editor = edit("example:finite_classes.wb", line=14)
    editor.marked(14, "unfinished")
    editor.press("Control+Home", "F8")
    editor.keys.type("(1 - p)^m <= exp(-p*m)")
    editor.shows("#editor .cm-activeLine .badge", "too large")
    assert page.locator("#fixes button").count() == 0
    editor.press("Shift+Home")
    editor.keys.insert_text(DECAY.partition("proof\n")[2].strip())
    editor.shows("#tally", "Mark so far: 1 of 6")
    editor.press("Control+a")
    editor.keys.insert_text(solution := (EXAMPLES / "finite_classes_solution.wb").read_text(encoding="utf-8"))
    editor.shows("#tally", "Mark so far: 6 of 6")
    assert edit("my_finite_classes.wb").saved() == solution


def test_a_half_typed_line_turns_nothing_red(edit):
    editor = edit("half.wb", DECAY + "\n" + HALF, line=7)
    editor.shows("#tally", "2 of 2")
    editor.page.evaluate(RECORD)
    editor.press("Enter")
    for part in ("<", "= ", "exp(", "-p*", "m)  by", " tang"):
        editor.keys.type(part)
        editor.shows("#tally", "1 of 2")
        editor.marked(1, "unfinished")
    editor.marked(5, "holds")
    assert {kind for _, kind in editor.page.evaluate("seen")} == {"holds", "waiting", "unfinished"}
    editor.go(11)
    editor.marked(1, "not established")


def test_no_mark_outlives_its_text(edit):
    editor = edit("stale.wb", SQUARE + "\n" + HALF, line=8)
    editor.shows("#tally", "2 of 2")
    editor.page.evaluate(RECORD)
    # The step goes from true to false and back, at every pace, so that answers arrive for older texts.
    for pause in (0, 40, 90, 110, 130, 160, 200, 300):
        for change in (lambda: editor.keys.insert_text("/3"), lambda: editor.press("Backspace", "Backspace")):
            change()
            editor.page.wait_for_timeout(pause)
    editor.shows("#tally", "2 of 2")
    editor.keys.insert_text("/3")
    editor.marked(8, "false")
    editor.press("Control+z")
    editor.shows("#tally", "2 of 2")
    seen = editor.page.evaluate("seen")
    assert {kind for line, kind in seen if line.startswith("    x/2 < x/3")} == {"waiting", "false"}
    assert {kind for line, kind in seen if line == "    x/2 < x"} == {"waiting", "holds"}
    assert "holds" not in {kind for line, kind in seen if line.startswith("beside") and "x/3" in line}
    assert {kind for line, kind in seen if line.startswith("claim square")} == {"holds"}


def test_an_edit_below_a_claim_can_take_its_mark(edit):
    text = "claim one\n  show VCdim(mine) = 1\n\n" + SQUARE + "class mine = thresholds"
    editor = edit("below.wb", text, line=6)
    editor.shows("#tally", "2 of 2")
    editor.page.route("**/api/check", lambda route: None)  # no answer comes
    editor.press("Shift+Home", "Backspace")
    editor.marked(1, "waiting")


def test_a_change_in_a_used_file_is_noticed(edit, server):
    lemma = server.folder / "lemma.wb"
    editor = edit(
        "user.wb", "use lemma\n\n" + HALF.replace("claim half", "claim own").rstrip() + "  by half\n"
    )
    editor.marked(1, "unread")
    lemma.write_text(HALF)
    editor.marked(3, "holds")
    lemma.write_text(HALF.replace("x/2", "2*x"))
    editor.shows("#tally", "0 of 1")
    editor.marked(7, "waiting")
    editor.go(7)
    editor.shows("#side .finding", "It waits for a proof of half.")


def test_a_reload_loses_nothing(edit):
    editor = edit("reload.wb", SQUARE)
    editor.append("# typed just now")
    editor.page.reload()
    editor.shows("#editor", "typed just now")
    assert editor.saved() == SQUARE + "# typed just now"


def test_a_lost_answer_is_no_conflict(edit):
    editor = edit("lost.wb", SQUARE)
    editor.page.route("**/api/save", lambda route: (route.fetch(), route.abort()))
    editor.append("# one")
    editor.shows("#saved", "Not saved")
    editor.page.route("**/api/save", lambda route: route.abort())
    editor.append(" two")
    editor.page.unroute_all(behavior="ignoreErrors")
    assert editor.saved() == SQUARE + "# one two"
    expect(editor.page.locator("#notice")).to_be_empty()


def test_going_to_another_file_and_back_loses_nothing(edit, server):
    (server.folder / "there.wb").write_text(HALF)
    editor = edit("here.wb", SQUARE)
    editor.append("# last words")
    editor.page.evaluate("location.hash = 'edit/there.wb'")
    editor.shows("#name", "there.wb")
    editor = edit("here.wb")
    assert (editor.saved(), editor.text) == (SQUARE + "# last words",) * 2
    assert (server.folder / "there.wb").read_text() == HALF


def test_a_change_by_another_program_is_shown_or_kept(edit, server):
    editor = edit("shared.wb", SQUARE)
    editor.file.write_text(HALF)
    editor.shows("#notice", "is shown as it now is")
    assert editor.text == HALF

    def collide(theirs, mine):
        held = []
        editor.page.route("**/api/save", lambda route: held.append(route), times=1)
        editor.append(mine)
        while not held:
            editor.page.wait_for_timeout(50)
        editor.file.write_text(theirs)
        held[0].continue_()
        editor.shows("#notice", "you have changes too")
        assert editor.file.read_text() == theirs

    collide("# theirs\n", "# mine")
    editor.page.reload()
    editor.choose("keep the other as a backup")
    editor.shows("#notice", "shared.wb.~1~")
    assert editor.saved() == HALF + "# mine"
    assert (server.folder / "shared.wb.~1~").read_text() == "# theirs\n"

    collide("# theirs again\n", " and more")
    editor.press("Control+z")  # with nothing of one's own left, there is nothing to choose
    editor.shows("#editor", "theirs again")
    expect(editor.page.locator("#notice")).not_to_contain_text("you have changes too")


def test_two_tabs_do_not_overwrite_each_other(edit, server, page):
    first = edit("tabs.wb", SQUARE)
    second = Editor(page.context.new_page(), server, "tabs.wb")
    first.append("# first\n")
    second.shows("#editor", "# first")
    second.page.route("**/api/{save,open}", lambda route: route.abort())
    second.append("# second")
    first.append("# first again")
    assert first.saved() == SQUARE + "# first\n# first again"
    second.page.unroute_all()
    second.choose("Save mine as a copy")
    second.shows("#name", "tabs_2.wb")
    assert (server.folder / "tabs_2.wb").read_text() == SQUARE + "# first\n# second"
    assert first.file.read_text() == SQUARE + "# first\n# first again"


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("notes.md", "# Notes\n\nA claim in prose is none.\n\n```workbench\n{}```\n"),
        (
            "notes.tex",
            "\\documentclass{article}\n\\begin{document}\nA claim.\n\n"
            "\\begin{workbench}\n{}\\end{workbench}\n\\end{document}\n",
        ),
    ],
)
def test_claims_in_a_document(edit, name, frame):
    editor = edit(name, frame.replace("{}", HALF))
    editor.marked(10, "holds")
    assert editor.page.locator(".token-keyword").all_inner_texts() == ["claim", "assume", "show", "proof"]
    editor.retype(10, "x/2 < x/3")
    editor.marked(10, "false")
    assert editor.saved() == frame.replace("{}", HALF.removesuffix("\n") + "/3\n")


def test_hostile_text_stays_text(page, server):
    hostile = "<img src=x onerror=document.title=1 class=hostile>"
    claims = (
        f"# {hostile}\nclaim a\n  show {hostile}\n\n"
        f"claim b\n  show x = x\n  proof\n    x = x  by {hostile}\n\n"
        f'claim c\n  show VCdim(table("{hostile}")) = 1\n\n'
        f"claim d\n  show \\text{{{hostile}}} = 1\n\n{hostile}\n"
    )
    (server.folder / f"{hostile}.wb").write_text(claims)
    page.reload()
    page.get_by_role("link", name=hostile).click()
    expect(page.locator("#tally")).to_contain_text("0 of")
    for _ in range(claims.count("\n")):
        with page.expect_response("**/api/at"):
            page.keyboard.press("ArrowDown")
        assert page.locator(".hostile").count() == 0
    page.goto(f"{server.address}#edit/..{hostile}")
    expect(page.locator("#notice")).to_contain_text(hostile)
    assert page.locator(".hostile").count() == 0
    assert page.title() == f"{hostile}.wb · PAC workbench"


def test_the_library_is_searched_by_keyboard(page):
    expect(page.locator("#examples a").first).to_be_visible()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Search")).to_be_focused()
    page.keyboard.type("realizable tail")
    expect(page.locator("#found")).to_have_text(re.compile(r"^\d\d? theorems?\.$"))
    expect(page.locator("#theorems math").first).to_be_visible()
    name = page.locator("#theorems a").first.inner_text()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#side h2")).to_contain_text(name)
    for key in ("Escape", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#side")).to_be_focused()


def test_a_claim_about_a_class_has_its_picture(edit):
    editor = edit("class.wb", "claim three\n  show VCdim(thresholds) = 1\n")
    editor.shows("#pictures figcaption", "label 1")


def test_a_stopped_server_loses_nothing(edit, server, page):
    own = edit("stopped.wb", SQUARE)
    copied = Editor(page.context.new_page(), server, "example:1_first_proof.wb")
    server.stop()
    for editor in (own, copied):
        editor.append("# while it was down")
        editor.shows("#notice", "This browser keeps your text")
        assert editor.page.locator(".signs [data-kind=holds]").count() == 0
    with own.page.expect_download() as download:
        own.choose("Download the text")
    assert Path(download.value.path()).read_text() == SQUARE + "# while it was down"
    copied.page.close()
    server.start()
    own.shows("#notice", "new address")

    tab = page.context.new_page()
    tab.goto(server.address)
    expect(tab.locator("#name")).to_have_text("my_first_proof.wb")
    assert (server.folder / "my_first_proof.wb").read_text().endswith("# while it was down")
    tab.get_by_role("link", name="Files").click()
    expect(tab.locator("#own")).to_contain_text("stopped.wb (not saved yet)")
    again = Editor(tab, server, "stopped.wb")
    again.append(", and after")
    assert again.saved() == SQUARE + "# while it was down, and after"
    # The old tab is still open, and must not bring its older text back.
    own.page.wait_for_event("requestfinished")
    tab.reload()
    assert Editor(tab, server, "stopped.wb").text == again.saved()


def test_a_slip_in_notes_is_marked_and_mended(edit):
    editor = edit("audited.md", "# Notes\n\n$$ (a+b)^2 = a^2 - 2ab + b^2 $$\n", line=3)
    editor.marked(3, "suspect")
    editor.shows("#side", "write + for a -")
    editor.shows("#tally", "1 suspect line")
    editor.retype(3, "$$ (a+b)^2 = a^2 + 2ab + b^2 $$")
    editor.marked(3, "holds")
