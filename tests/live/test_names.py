"""Completion, the name at a place, and the catalogue of theorems."""

from pathlib import Path

import pytest

from workbench.checking.library import load
from workbench.live.catalogue import Catalogue
from workbench.live.fixes import applied
from workbench.live.names import RULE_NAMES, completions, name_at
from workbench.live.service import Service

CURSOR = "¦"
TEXT = """define square(x) = x^2  # a comment

claim first
  assume y > 0
  show square(y) > 0
  proof
    square(y) > 0

claim second
  assume rate > 0
  show rate + 1 > 0
  proof
    have outer: rate > 0
      have inner: 2*rate > 0
      rate > 0  by inner
    STEP

claim third
  show 1 > 0
"""


@pytest.fixture(scope="module")
def service():
    return Service(10)


@pytest.fixture(params=["scan", "read"])
def ask(service, request, tmp_path):
    def at_cursor(question, text, name="a.wb"):
        rows = text.partition(CURSOR)[0].split("\n")
        snapshot = getattr(service, request.param)(tmp_path / name, text.replace(CURSOR, ""))
        return question(snapshot, service.catalogue, len(rows), len(rows[-1]))

    return at_cursor


def kinds(names):
    return {name.text: name.kind for name in names}


@pytest.mark.parametrize(
    "step",
    [
        "rate > 0  by ¦",
        "rate + > ( by ou¦",
        "1 > 0 by first(y = 1), ¦",
        "1 > 0 by first,\n      ¦",
        "$1 > by ¦",
    ],
)
def test_after_by_come_the_steps_claims_and_rules_in_reach(ask, step):
    names = ask(completions, TEXT.replace("STEP", step))
    assert [name.text for name in names[:2]] == ["outer", "first"]
    assert names[1].detail == "assume y > 0\nshow square(y) > 0"
    assert kinds(names).keys().isdisjoint({"inner", "second", "third", "rate"})
    assert kinds(names)["realizable_tail"] == "theorem"
    assert [name.text for name in names if name.kind == "rule" and name.detail] == list(RULE_NAMES)


@pytest.mark.parametrize("step", ["1 <= (ra¦", "1 > 0 by first(y = ¦", "1 <= ¦ # by "])
def test_in_a_formula_come_functions_and_variables(ask, step):
    found = kinds(ask(completions, TEXT.replace("STEP", step)))
    assert (found["square"], found["exp"], found["rate"]) == ("function", "function", "variable")
    assert found.keys().isdisjoint({"y", "outer", "markov", "proof"})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.wb", "claim a\n  show 1 > 0  # by ¦"),
        ("a.wb", "claim ¦"),
        ("a.md", "Shown by ¦\n\n```workbench\nclaim a\n```\n"),
        ("a.tex", "\\begin{workbench}\nclaim a % by ¦\n\\end{workbench}\n"),
    ],
)
def test_nothing_is_offered_in_prose_in_a_comment_or_for_a_new_name(ask, name, text):
    assert ask(completions, text, name) == []


def test_a_theorem_brings_its_use_once(ask):
    def edits(text):
        return next(name.edits for name in ask(completions, text, "a.md") if name.text == "realizable_tail")

    text = "> ```workbench\n> claim a\n>   show 1 > 0\n>   proof\n>     1 > 0 by ¦\n> ```\n"
    mended = applied(text, edits(text))
    assert mended == text.replace("> claim", "> use finite_classes\n>\n> claim")
    assert edits(mended) == ()


def test_a_claim_of_the_file_hides_a_theorem_of_its_name(ask):
    text = TEXT.replace("STEP", "1 > 0 by ¦").replace("third", "uniform_tail")
    assert "uniform_tail" not in kinds(ask(completions, text))


def test_use_offers_the_chapters(ask):
    assert kinds(ask(completions, "use fin¦"))["finite_classes"] == "chapter"


def test_a_sheet_offers_only_the_theorems_that_it_allows(ask):
    header = "# workbench sheet 1\n# allowed theorems: uniform_tail\nuse finite_classes\n"
    names = ask(completions, header + TEXT.replace("STEP", "1 > 0 by ¦"))
    assert [name.text for name in names if name.kind == "theorem"] == ["uniform_tail"]


@pytest.mark.parametrize(
    ("step", "written"),
    [
        ("1 > 0 by out¦er", "    have outer: rate > 0"),
        ("1 > 0 by outer, first¦", "claim first"),
        ("¦square(1) > 0", "define square(x) = x^2  # a comment"),
        ("1 > ra¦te", "  assume rate > 0"),
        ("1 > 0 by near¦by", "claim nearby"),
        ("1 > 0 by uniform¦_tail", "claim uniform_tail"),
    ],
)
def test_a_name_leads_to_its_definition(ask, tmp_path, step, written):
    (tmp_path / "other.md").write_text("```workbench\nclaim nearby\n  show 1 > 0\n```\n")
    text = "use other\n" + TEXT.replace("STEP", step)
    (tmp_path / "a.wb").write_text(text.replace(CURSOR, ""))
    place = ask(name_at, text).place
    assert Path(place.file).read_text(encoding="utf-8").split("\n")[place.line - 1] == written


def test_the_search_needs_every_word_and_prefers_names(service):
    found = service.catalogue.search("Realizable tail")
    assert found[0].name == "realizable_tail"
    assert len(found) < len(service.catalogue.search("tail")) < len(service.catalogue.search(""))
    assert service.catalogue.search("tail zebra") == []


@pytest.mark.slow
def test_the_catalogue_holds_the_claims_that_the_reader_finds():
    claims = [entry.claim for entry in load([]) if entry.claim.expect in (None, "proved")]
    read = {(Path(claim.place.file).stem, claim.name, claim.place.line) for claim in claims}
    assert {(theorem.chapter, theorem.name, theorem.line) for theorem in Catalogue().theorems} == read
