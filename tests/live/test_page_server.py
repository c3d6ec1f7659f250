"""What the server of the page answers, and what it refuses. No browser is needed."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from uuid import uuid4

import pytest

from workbench.faults import InputError
from workbench.live.page.editing import Editing
from workbench.live.page.folder import Conflict, Folder

SECRET = "claim secret_words\n  show 1 = 1\n"


def request(server, path, fields=None, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        body = None if fields is None else json.dumps(fields)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def ask(server, route, **fields):
    return json.loads(request(server, f"/{server.token}/api/{route}", fields)[1].splitlines()[-1])


def check(server, name, text, tab=None, revision=1):
    return ask(server, "check", name=name, text=text, tab=tab or uuid4().hex, revision=revision, line=1)


def test_every_route_demands_the_token_the_host_and_the_origin(server, tmp_path):
    routes = [route.path for route in Editing(None, Folder(tmp_path), None).routes()]
    paths = [("/?token={}", None), ("/{}/static/app.js", None), ("/{}/codemirror/index.js", None)]
    for path, fields in (*paths, *((f"/{{}}{route}", {}) for route in routes)):
        right = path.format(server.token)
        assert request(server, right, fields, Origin=server.origin)[0] in (200, 400)
        refused = [
            *(
                request(server, path.format(token), fields)
                for token in ("", "x", server.token[:-1], "%C3%A9")
            ),
            request(server, path.replace("/{}", "").replace("?token={}", ""), fields),
            *(request(server, right, fields, Host=h) for h in (f"a.invalid:{server.port}", "127.0.0.1", "")),
            *(
                request(server, right, fields, Origin=o)
                for o in ("http://a.invalid", "http://127.0.0.1", "null")
            ),
        ]
        assert {status for status, _ in refused} == {403}
        assert not any(server.token in text for _, text in refused)


@pytest.fixture(scope="module")
def outside(server, tmp_path_factory):
    """A folder beside the server's, with links to it from there."""
    folder = tmp_path_factory.mktemp("outside")
    (folder / "secret.wb").write_text(SECRET)
    (folder / "secret.tex").write_text(f"\\begin{{workbench}}\n{SECRET}\\end{{workbench}}\n")
    (folder / "secret.csv").write_text("secret_words,b\n0,1\n")
    (server.folder / "door").symlink_to(folder)
    for suffix in (".wb", ".csv"):
        (server.folder / f"link{suffix}").symlink_to(folder / f"secret{suffix}")
    (server.folder / "dangling.wb").symlink_to(folder / "new.wb")
    return folder


def test_no_name_leads_out_of_the_folder(server, outside):
    before = {path: path.read_bytes() for path in outside.iterdir()}
    ways = (f"../{outside.name}", str(outside), "door", f"a/../../{outside.name}", f"example:{outside}")
    names = [f"{way}/{name}" for way in ways for name in ("secret.wb", "new.wb")]
    for name in (*names, ".hidden.wb", "a\0.wb", "library:../README.md"):
        assert "error" in ask(server, "create", name=name, text="x"), name
    for name in (*names, "link.wb", "dangling.wb", ".hidden.wb", "script.sh", "library:../README.md"):
        fields = {"name": name, "text": "x", "version": "absent", "overrule": True, "line": 1, "column": 0}
        for route in ("open", "save", "complete", "check"):
            assert "error" in ask(server, route, tab="t", revision=1, **fields), (route, name)
    assert "error" in ask(server, "save", name="example:1_first_proof.wb", text="", version="", overrule=True)
    assert not {"link.wb", "door/secret.wb", "dangling.wb"} & set(ask(server, "files")["own"])
    assert request(server, f"/{server.token}/static/../folder.py")[0] == 404
    assert {path: path.read_bytes() for path in outside.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.wb", "use link\n"),
        ("a.wb", 'claim a\n  show VCdim(table("link.csv")) = 0\n'),
        ("a.wb", 'claim a\n  show VCdim(table("../OUT/secret.csv")) = 0\n'),
        ("a.tex", "\\input{../OUT/secret}\n"),
        ("a.tex", "\\input{door/secret}\n"),
    ],
)
def test_no_claim_reads_outside_the_folder(server, outside, name, text):
    text += "\\begin{workbench}\nclaim a\n\\end{workbench}\n" * name.endswith(".tex")
    answer = json.dumps(check(server, name, text.replace("OUT", outside.name)))
    assert "outside the folder" in answer
    assert "secret_words" not in answer


def test_a_bad_request_gets_a_message(server):
    assert "needs `name`" in ask(server, "open", name=1)["error"]
    assert "not a JSON object" in request(server, f"/{server.token}/api/open", [])[1]


def test_a_request_that_was_overtaken_does_not_replace_the_newer(server):
    check(server, "a.wb", "claim newer\n  show )", "late", revision=2)
    fields = {"name": "a.wb", "text": "claim older\n  show )", "tab": "late", "revision": 1, "line": 1}
    assert request(server, f"/{server.token}/api/check", fields) == (200, "")
    assert ask(server, "at", **fields) == {"stale": True}
    assert "newer" in ask(server, "at", **fields | {"revision": 2})["html"]


@pytest.mark.parametrize(
    ("old", "new", "has_backup"),
    [
        ("# é\n".encode(), "# é\n# ε\n".encode(), False),
        ("# é\r\n".encode(), "# é\r\n# ε\r\n".encode(), False),
        ("# é\r\n".encode("utf-8-sig"), "# é\r\n# ε\r\n".encode("utf-8-sig"), False),
        ("# é\r\n".encode("utf-16"), "# é\r\n# ε\r\n".encode(), True),
        ("# é\n".encode("cp1252"), "# é\n# ε\n".encode(), True),
    ],
)
def test_saving_keeps_the_form_of_a_file_or_a_backup(tmp_path, old, new, has_backup):
    (file := tmp_path / "a.wb").write_bytes(old)
    file.chmod(0o640)
    folder = Folder(tmp_path)
    text, version = folder.read("a.wb")
    assert text == "# é\n"
    saved = folder.save("a.wb", text + "# ε\n", version)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (new, 0o640)
    assert folder.read("a.wb") == ("# é\n# ε\n", saved.version)
    assert [path.read_bytes() for path in tmp_path.iterdir() if path != file] == [old] * has_backup
    assert bool(re.search(r"UTF-8.* a\.wb\.~1~", saved.note)) == has_backup


def test_only_the_version_that_was_seen_is_replaced(tmp_path):
    folder = Folder(tmp_path)
    blank = folder.read("a.wb").version
    (tmp_path / "a.wb").write_text("theirs")
    with pytest.raises(Conflict):
        folder.save("a.wb", "mine", blank)
    assert folder.save("a.wb", "theirs", blank).version == folder.read("a.wb").version
    assert folder.create("a.wb", "mine")[0] == "a_2.wb"
    with pytest.raises(InputError, match="null character"):
        folder.save("a.wb", "\0", blank, overrule=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "a.wb": "theirs",
        "a_2.wb": "mine",
    }


def test_a_page_on_one_file_opens_no_other(tmp_path):
    (tmp_path / "b.wb").write_text(SECRET)
    folder = Folder(tmp_path, "a.wb")
    with pytest.raises(InputError, match="not among the files"):
        folder.read("b.wb")
    assert folder.create("b.wb", "")[0] == "b_2.wb"
    assert folder.names() == ["a.wb", "b_2.wb"]


def test_a_name_that_is_no_unicode_is_not_listed(tmp_path):
    for name in (b"\xff.wb", b"a.wb"):
        (tmp_path / os.fsdecode(name)).touch()
    assert Folder(tmp_path).names() == ["a.wb"]


@pytest.mark.parametrize("package", ["uvicorn", "nicegui"])
def test_without_the_extra_the_command_says_how_to_get_it(tmp_path, package):
    program = f"import sys; sys.modules[{package!r}] = None; from workbench.cli import main; main()"
    command = [sys.executable, "-c", program, "edit", str(tmp_path), "--no-browser", "--port", "0"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (2, "")
    assert 'pip install "pac-workbench[live]"' in done.stderr
