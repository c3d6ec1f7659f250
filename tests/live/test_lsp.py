"""The language server, through a real client."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname
from uuid import uuid4

import pytest
import pytest_asyncio
from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity
from pytest_lsp import LanguageClient, client_capabilities

ROOT = Path(__file__).parents[2]
asynchronous = pytest.mark.asyncio(loop_scope="module")
TWO_BAD_STEPS = """claim a
  assume x > 2
  show x^2 >= x
  proof
    have big: x > 1
    x^2
      >= 3*x
      >= 4*x
      >= x
"""
GOOD = TWO_BAD_STEPS.replace("3*x", "2*x").replace("4*x", "x + 1")
USER = "claim b\n  assume y > 2\n  show y^2 >= y\n  proof\n    y^2 >= y  by a\n"


class Editor:
    """It keeps every diagnostic that it is sent, and knows from the progress when a check is through."""

    def __init__(self, folder):
        self.client, self.folder = LanguageClient(), folder
        self.texts, self.versions, self.published, self.checked = {}, {}, [], asyncio.Queue()
        running = {}

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published.append(params)

        @self.client.feature(types.WINDOW_WORK_DONE_PROGRESS_CREATE)
        def created(params):
            return None

        @self.client.feature(types.PROGRESS)
        def progress(params):
            if params.value["kind"] == "begin":
                running[params.token] = params.value["message"]
            else:
                self.checked.put_nowait(running.pop(params.token))

    async def start(self, profile="visual-studio-code", encoding="utf-16"):
        environment = os.environ | {"PYTHONPATH": str(ROOT), "XDG_CACHE_HOME": str(self.folder / "cache")}
        await self.client.start_io(sys.executable, "-m", "workbench", "lsp", "--stdio", env=environment)
        capabilities = client_capabilities(profile)
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
        await self.client.initialize_session(types.InitializeParams(capabilities))
        return self

    async def stop(self):
        await self.client.shutdown_session()
        await self.client.stop()

    async def through(self, uri):
        """The diagnostics of the present version, when its check has ended."""
        while True:
            name = await asyncio.wait_for(self.checked.get(), 120)
            last = next((params for params in reversed(self.published) if params.uri == uri), None)
            if re.split("[/:]", uri)[-1] in name and last and last.version == self.versions[uri]:
                return list(last.diagnostics)

    async def open(self, text, name=None, language="workbench"):
        # Progress tells only the name, so the end of an earlier test's check must not pass for this one's.
        name = name or f"{uuid4().hex}.wb"
        uri = name if ":" in name else (self.folder / uuid4().hex / name).as_uri()
        self.texts[uri], self.versions[uri] = text, 1
        item = types.TextDocumentItem(uri, language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return uri, await self.through(uri)

    def type(self, uri, text):
        self.texts[uri], self.versions[uri] = text, self.versions[uri] + 1
        document = types.VersionedTextDocumentIdentifier(uri=uri, version=self.versions[uri])
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def at(self, uri, words):
        """The document, and the position after the last place where these words stand."""
        rows = (self.texts[uri].rpartition(words)[0] + words).split("\n")
        units = len(rows[-1].encode("utf-16-le")) // 2
        return types.TextDocumentIdentifier(uri), types.Position(len(rows) - 1, units)

    async def hover(self, uri, words):
        found = await self.client.text_document_hover_async(types.HoverParams(*self.at(uri, words)))
        return found and found.contents.value

    async def apply(self, uri, edits):
        rows = self.texts[uri].split("\n")
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = edit.range.start, edit.range.end
            row = rows[start.line].encode("utf-16-le")
            row = row[: 2 * start.character] + edit.new_text.encode("utf-16-le") + row[2 * end.character :]
            rows[start.line] = row.decode("utf-16-le")
        self.type(uri, "\n".join(rows))
        return await self.through(uri)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def editor(tmp_path_factory):
    editor = await Editor(tmp_path_factory.mktemp("editor")).start()
    yield editor
    await editor.stop()


def lines(diagnostics):
    return [(item.range.start.line + 1, item.severity) for item in diagnostics]


def children(pid):
    listed = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout
    return set(map(int, listed.split()))


@asynchronous
async def test_a_slip_in_notes_is_a_warning_and_a_hover_shows_each_reading(editor):
    uri, found = await editor.open(
        "\\[ 2x = x + x \\]\n\\[ (a+b)^2 = a^2 - 2ab + b^2 \\]\n", "a.tex", "latex"
    )
    assert lines(found) == [(2, Severity.Warning)]
    assert "repair: on the right, write + for a -" in found[0].message
    assert "2*x = x + x" in await editor.hover(uri, "2x")


@asynchronous
async def test_every_bad_step_is_marked_and_a_mended_one_is_not(editor):
    uri, found = await editor.open(TWO_BAD_STEPS)
    assert lines(found) == [(7, Severity.Error), (8, Severity.Error)]
    assert all(item.message.startswith("this step is false at x = ") for item in found)
    assert [1] in ([len(params.diagnostics)] for params in editor.published if params.uri == uri)
    editor.type(uri, GOOD)
    assert await editor.through(uri) == []


@asynchronous
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GOOD.replace(">= 2*x", ">= (2*"), [Severity.Error]),
        (GOOD.replace("x > 1", "x >") + USER, [Severity.Error, Severity.Information]),
        (
            GOOD.partition("    x^2\n")[0].replace("x > 1", "x + 1 > x").replace("x^2 >= x", "exp(x) >= x"),
            [Severity.Information],
        ),
        (GOOD.partition("    have")[0], [Severity.Information]),
        ("define g(x) = x +\nclaim a\n  show g(1) > 0\nclaim b\n  show g(2) > 0\n", [Severity.Error]),
        ("claim a\n  show x^2 >= x\n", [Severity.Error]),
        ("claim a\n  show x^2 >= x\n  expect refuted\n  proof\n    x^2 >= x\n", []),
        ("claim a\n  show x^2 >= 0\n  expect refuted\n", [Severity.Error]),
        ("", []),
    ],
    ids=[
        "half-typed",
        "waiting",
        "unfinished",
        "no steps",
        "definition",
        "refuted",
        "expected",
        "unexpected",
        "blank",
    ],
)
async def test_one_fault_gives_one_diagnostic(editor, text, expected):
    _, found = await editor.open(text)
    assert [item.severity for item in found] == expected


@asynchronous
@pytest.mark.parametrize(
    ("name", "language", "text", "expected"),
    [
        ("a.md", "markdown", f"Notes\f\u2028\n\n```workbench\n{TWO_BAD_STEPS}```\n", [10, 11]),
        ("a.tex", "latex", f"\\begin{{workbench}}\n{TWO_BAD_STEPS}\\end{{workbench}}\n", [8, 9]),
        ("untitled:One", "markdown", f"```workbench\n{TWO_BAD_STEPS}```\n", [8, 9]),
        ("untitled:Two", "workbench", TWO_BAD_STEPS, [7, 8]),
        ("notes.txt", "tex", f"\\begin{{workbench}}\n{TWO_BAD_STEPS}\\end{{workbench}}\n", [8, 9]),
        ("a.md", "markdown", "claim nothing\n\n```python\nx = 1\n```\n", []),
        ("a.tex", "latex", "\\input{missing}\n\\begin{document}\n{\n", []),
        ("a.tex", "latex", "\\begin{workbench}\nclaim a\n", [1]),
    ],
    ids=range(8),
)
async def test_the_kind_of_document_comes_from_its_suffix_or_language(editor, name, language, text, expected):
    _, found = await editor.open(text, name, language)
    assert [line for line, _ in lines(found)] == expected


async def marked_text(editor, encoding):
    row = "  show 𝟙[x > 0] + 𝟙[x < 0] <= 1 + ?"
    _, (item,) = await editor.open(f"claim a\r\n{row}\r\n")
    size = len("a".encode(encoding))
    return row.encode(encoding)[size * item.range.start.character : size * item.range.end.character].decode(
        encoding
    )


@asynchronous
async def test_ranges_count_as_the_editor_does(editor):
    assert await marked_text(editor, "utf-16-le") == "?"


@asynchronous
async def test_quick_edits_get_diagnostics_only_for_their_own_text(editor):
    uri, _ = await editor.open(GOOD)
    for version in range(2, 12):
        editor.type(
            uri, "\n" * version + TWO_BAD_STEPS.replace("3*x", f"{version + 1}*x").replace("4*x", "20*x")
        )
        await asyncio.sleep(0.03 * (version % 6))
    await editor.hover(uri, "claim")
    while not [p for p in editor.published if (p.uri, p.version, len(p.diagnostics)) == (uri, 11, 2)]:
        await asyncio.wait_for(editor.checked.get(), 120)
    sent = [params for params in editor.published if params.uri == uri]
    assert [params.version for params in sent] == sorted(params.version for params in sent)
    assert {line - params.version for params in sent for line, _ in lines(params.diagnostics)} == {7, 8}


@asynchronous
async def test_hover_shows_the_state_or_the_name(editor):
    uri, _ = await editor.open(TWO_BAD_STEPS + USER.replace("by a", "by a, markov"))
    shown = await editor.hover(uri, ">= 3*")
    assert re.search(
        r"line 7, false.*counterexample: x = .*goal: +x\^2 >= x.*facts: .*x > 2.*x > 1", shown, re.S
    )
    assert "assume x > 2\nshow x^2 >= x" in await editor.hover(uri, "by a")
    assert "E[U]/t" in await editor.hover(uri, "mark")
    assert "rejected" in await editor.hover(uri, "claim a")


@asynchronous
async def test_hover_shows_the_table_of_a_counterexample(editor):
    uri, _ = await editor.open("claim a\n  given finite H\n  show Pr[R(erm) > 0] = 0\n")
    assert re.search(r"refuted.*counterexample:.*\n +R +1\n", await editor.hover(uri, "show"), re.S)


@asynchronous
async def test_what_the_user_wrote_cannot_leave_its_fence(editor):
    uri, _ = await editor.open("claim a\n  show 1 > 0 ``` [x](y) <b>\n")
    shown = await editor.hover(uri, "show")
    assert shown.startswith("````text\n") and shown.endswith("\n````") and shown.count("````") == 2


@asynchronous
async def test_completion_of_a_theorem_adds_its_use_and_leads_to_its_chapter(editor):
    uri, _ = await editor.open("claim a\r\n  show 1 > 0\r\n  proof\r\n    𝟙[1 > 0] > 0 + by realiz\r\n")
    items = await editor.client.text_document_completion_async(
        types.CompletionParams(*editor.at(uri, "realiz"))
    )
    item = next(item for item in items if item.label == "realizable_tail")
    assert "given finite H, realizable" in item.documentation.value
    await editor.apply(uri, [item.text_edit, *item.additional_text_edits])
    assert re.fullmatch(
        r"use finite_classes\r\n\r\nclaim a\r\n.* by realizable_tail\r\n", editor.texts[uri], re.S
    )
    found = await editor.client.text_document_definition_async(
        types.DefinitionParams(*editor.at(uri, "by real"))
    )
    chapter = Path(url2pathname(urlparse(found.uri).path)).read_text(encoding="utf-8")
    assert chapter.split("\n")[found.range.start.line] == "claim realizable_tail"


@asynchronous
async def test_a_definition_in_an_untitled_text_is_found_there(editor):
    uri, _ = await editor.open(GOOD + USER, "untitled:Three")
    found = await editor.client.text_document_definition_async(
        types.DefinitionParams(*editor.at(uri, "by a"))
    )
    assert found == types.Location(uri, types.Range(types.Position(0, 6), types.Position(0, 7)))


@asynchronous
async def test_a_code_action_mends_the_claim(editor):
    uri, (item,) = await editor.open("```workbench\nclaim a\n  show log(x) <= x\n```\n", "a.md", "markdown")
    asked = types.CodeActionParams(
        types.TextDocumentIdentifier(uri), item.range, types.CodeActionContext([item])
    )
    (action,) = await editor.client.text_document_code_action_async(asked)
    (change,) = action.edit.document_changes
    assert (action.title, change.text_document.version) == ("Write `assume x > 0`", 1)
    assert await editor.apply(uri, change.edits) == []


@asynchronous
async def test_a_sheet_shows_its_gaps_marks_and_total(editor):
    gap = "claim b\n  show y^2 + 1 >= 2*y\n  proof\n    ???\n"
    _, found = await editor.open(
        f"# workbench sheet 1\n# exercises: a, b\n# allowed theorems:\n# large steps: yes\n\n{GOOD}{gap}"
    )
    assert {item.severity for item in found} == {Severity.Information}
    assert [(item.range.start.line + 1, item.message) for item in found] == [
        (1, "The mark is 1 of 2."),
        (6, "correct, 1 of 1"),
        (15, "missing, 0 of 1"),
        (18, "This gap is not filled in yet."),
    ]


@asynchronous
async def test_saving_rechecks_the_users_and_closing_clears(editor):
    path = editor.folder / "lemmas.wb"
    path.write_text(TWO_BAD_STEPS)
    used, _ = await editor.open(TWO_BAD_STEPS, path.as_uri())
    uri, found = await editor.open(f"use lemmas\n{USER}", (editor.folder / "user.wb").as_uri())
    assert [(item.severity, item.message) for item in found] == [
        (Severity.Information, "It waits for a proof of a.")
    ]
    asked = types.DefinitionParams(*editor.at(uri, "by a"))
    assert (await editor.client.text_document_definition_async(asked)).uri == used
    path.write_text(GOOD)
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(used)))
    assert await editor.through(uri) == []
    assert "proved" in await editor.hover(uri, "claim b")
    editor.client.text_document_did_close(
        types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(used))
    )
    assert await editor.hover(used, "claim a") is None
    assert (editor.published[-1].uri, list(editor.published[-1].diagnostics)) == (used, [])


@asynchronous
@pytest.mark.slow
@pytest.mark.parametrize(("encoding", "codec"), [("utf-8", "utf-8"), ("utf-32", "utf-32-le")])
async def test_other_encodings_and_an_exit_during_a_check(tmp_path, program, encoding, codec):
    program("pgrep")
    editor = await Editor(tmp_path).start("neovim", encoding)
    assert await marked_text(editor, codec) == "?"
    uri, _ = await editor.open(GOOD)
    editor.type(uri, (ROOT / "theorems/vc_dimension.md").read_text(encoding="utf-8").replace("```", "#"))
    while editor.published[-1].version != 2:
        await asyncio.sleep(0.01)
    process = editor.client._server
    workers = children(process.pid)
    await editor.stop()
    assert workers and process.returncode == 0
    for pid in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


@pytest.mark.slow
def test_without_a_client_it_ends_and_prints_nothing(command):
    done = command("lsp", stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "")


def test_without_the_extra_the_command_says_how_to_get_it():
    start = "import sys; sys.modules['lsprotocol'] = None; from workbench.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", start, "lsp"], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert 'pip install "pac-workbench[live]"' in " ".join(done.stderr.split())
