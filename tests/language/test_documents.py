import pytest

from workbench.faults import InputError
from workbench.language.documents.drafts import open_draft, parse_document
from workbench.language.model import setting
from workbench.language.model.claims import Chain, Cite, Claim, Have, Unreadable
from workbench.language.printing.plain_text import statement_text, to_text

GOOD = "claim good\n  show x <= x\n"
LECTURE = """\
use basics

class rays = (x) -> s*x >= a
  where s in {-1, 1}  # both directions

claim tail
  given finite H
  assume 0 < ε < 1; g in H
  let gap = R(erm) - Rhat(erm)
  show Pr[gap > eps] <= (|H| *
    exp(-2*m*eps^2))
  proof
    have small: gap <= 1
    cite known: R(g) <= 1
    have main: Pr[gap > eps]
      <= Pr[exists h in H: R(h) - Rhat(h) > eps]  by inclusion, small
      <= 1 +
         1
        by other(epsilon = eps/2, h = g)
    eps < 1 by known
    0 < eps < 1
    0 < eps < 1
      < 2
  expect rejected

claim rays_vc
  show VCdim(rays) = 2
"""


def entries(text, file="notes.wb"):
    return parse_document(text, file).claims


def test_a_document_is_read_into_steps_with_true_lines():
    document = parse_document(LECTURE, "notes.wb")
    tail, rays = document.claims
    assert [use.name for use in document.uses] == ["basics"]
    assert (tail.expect, statement_text(rays)) == ("rejected", "VCdim(rays) = 2")
    assert setting.S not in tail.show.term.free
    small, known, main, single, bare, long = tail.proof
    assert [type(step) for step in tail.proof] == [Have, Cite, Chain, Chain, Have, Chain]
    assert setting.S in small.formula.term.free
    assert (known.name, main.name, bare.name) == ("known", "main", None)
    assert [link.formula.place.line for link in main.links] == [16, 17]
    assert [reference.name for reference in main.links[0].by] == ["inclusion", "small"]
    assert [(name, to_text(value)) for name, value in main.links[1].by[0].values] == [
        ("eps", "eps/2"),
        ("h", "g"),
    ]
    assert [len(single.links), len(long.links)] == [1, 3]
    assert to_text(long.links[2].formula.term) == "1 < 2"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("claim a\n  show (x > 0", 2, "never closed"),
        ("claim a\n  show x >", 2, "nothing follows"),
        ("claim a\n  show $x > 0", 2, "not closed"),
        ("claim a\n  assume x > 0", 1, "no `show`"),
        ("claim a\n  show x > 0\n  show x > 1", 3, "already has a `show`"),
        ("claim a\n  show x > 0\n  proof", 3, "no steps"),
        ("claim a\n  show x > 0\n  assume x > 1", 3, "before `show`"),
        ("claim a\n  show x > 0\nassume x > 1", 3, "indent"),
        ("claim a\n  show x > 0\n    or x < 1", 3, "trailing operator"),
        ("claim a\n  show x > 0\n  expect true", 3, "one of"),
        ("claim a\n  show x > 0\n  proof\n    x", 4, "must be a statement"),
        ("claim a\n  show x > 0\n  proof\n    > 0", 4, "starts with a term"),
        ("claim a\n  show x > 0\n  proof\n    x\n      != 0", 5, "cannot be a link"),
        ("claim a\n  show x > 0\n  proof\n    have b: x > 0\n    have b: x > 0", 5, "already has a step"),
        ("claim a\n  show x > 0\n  proof\n    x > 0 by", 4, "name of a rule"),
        ("claim a\n  let t = 1\n  let t = 2\n  show t > 0", 3, "already has a meaning"),
        ("claim a\n  assume t > 0\n  let t = 2\n  show t > 0", 2, "before its `let`"),
        ("claim a\n  let t = t + 1\n  show t > 0", 2, "before its `let`"),
        ("claim a\n  show t > 0\n  proof\n    let t = 1\n    t > 0", 2, "before its `let`"),
        ("claim a\n  given H\n  let m = 5\n  show m > 0", 3, "sample size"),
        ("claim a\n  given H\n  let r = R(erm)\n  show r > 0", 4, "depends on the sample"),
        ("claim a\n  given H\n  let r = R(erm)\n  assume r > 0\n  show m > 0", 4, "depends on the sample"),
        ("claim hoeffding\n  show x > 0", 1, "name of a rule"),
        ("claim two words\n  show x > 0", 1, "one word"),
        ("Some prose, by mistake!\nand more", 1, "belongs to no claim"),
        ("class c = (x) -> ax > 0", 1, "two readings"),
        ("class c = (x) -> ax > 0\nclaim a\n  show VCdim(c) = 1", 1, "in the class `c`"),
        ("class c = sine\nclass c = intervals\nclaim a\n  show VCdim(c) = 1", 2, "already taken"),
    ],
)
def test_a_fault_stays_in_its_claim(text, line, words):
    faulty, good = entries(f"{text}\n{GOOD}")
    assert words in faulty.fault.message
    assert faulty.fault.place.line == line
    assert isinstance(good, Claim)


def test_a_duplicate_name_and_an_expected_error():
    first, second, third = entries(GOOD + GOOD + "claim bad\n  show (1 >\n  expect error  # as printed\n")
    assert isinstance(first, Claim)
    assert "already a claim" in second.fault.message
    assert (type(third), third.expect) == (Unreadable, "error")


def test_a_binder_does_not_capture_a_name_inside_a_let():
    (claim,) = entries("claim a\n  let t = x + 1\n  let unused = 1/0\n  show forall x: x < t")
    assert statement_text(claim) == "forall x': x' < x + 1"


@pytest.mark.parametrize(("step", "words"), [("t{0} + t{0}", "parts"), ("t{0} + 1", "deep")])
def test_lets_cannot_grow_without_bound(step, words):
    lets = "".join(f"  let t{n + 1} = {step.format(n)}\n" for n in range(300))
    (entry,) = entries(f"claim a\n{lets}  show t300 > 0")
    assert words in entry.fault.message


def test_the_deepest_terms_do_not_overflow_the_stack():
    for depth in (30, 45, 70, 95):
        sums = "sum(x in 1..2: " * depth + "t*x" + ")" * depth
        text = f"claim a\n  let t = {'+'.join(['x'] * 140)}\n  show {sums} > 0"
        assert "deep" in entries(text)[0].fault.message
    (claim,) = entries(f"claim a\n  given H\n  show Pr[R(erm){'/2' * 135} > 0] > 0")
    assert statement_text(claim).count("/2") == 135


def test_a_files_class_hides_a_built_in_one():
    (claim,) = entries("class sine = intervals\nclaim a\n  show VCdim(sine) = 2")
    assert statement_text(claim) == "VCdim(intervals) = 2"


def test_a_hash_in_a_file_name_is_no_comment(tmp_path):
    (tmp_path / "no#1.csv").write_text("1,2\n0,1\n1,1\n")
    (tmp_path / "a.wb").write_text('claim a\n  show VCdim(table("no#1.csv")) = 1  # a comment\n')
    assert "no#1.csv" in statement_text(open_draft(tmp_path / "a.wb").read().claims[0])


def test_markdown_keeps_true_lines_and_columns():
    text = (
        "# Title\n\n```python\nclaim no\n```\n\n```workbench\n" + GOOD + "```\n\n"
        "> ~~~workbench\n> claim quoted\n>   show x > @\n> ~~~\n\n"
        "- item\n\n  ```workbench\n  claim listed\n    show x > 0\n  ```\n"
    )
    good, quoted, listed = entries(text, "notes.md")
    assert (good.place.line, listed.show.place.line, listed.show.place.column) == (8, 21, 10)
    assert (quoted.fault.place.line, quoted.fault.place.column) == (14, 14)


@pytest.mark.parametrize("suffix", [".wb", ".md"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("  ", "\t").encode(),
        lambda text: text.replace(" ", "\xa0").encode(),
        lambda text: text.replace(" - ", " − ").replace("(-", "(–").encode(),
    ],
)
def test_files_as_editors_save_them(tmp_path, saved, suffix):
    def meaning(claims):
        return [(claim.name, claim.statement, len(claim.proof or ())) for claim in claims]

    path = tmp_path / f"notes{suffix}"
    path.write_bytes(saved(LECTURE if suffix == ".wb" else f"```workbench\n{LECTURE}```\n"))
    assert meaning(open_draft(path).read().claims) == meaning(entries(LECTURE))


def test_a_binary_file_is_refused(tmp_path):
    (tmp_path / "a.wb").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(InputError, match="not a text file"):
        open_draft(tmp_path / "a.wb").read()
