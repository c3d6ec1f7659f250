"""Structured proofs, and definitions across files."""

import random
from pathlib import Path

import pytest

from workbench.checking.library import load
from workbench.kernel.build import TRUE
from workbench.kernel.terms import Var
from workbench.language.documents.drafts import parse_document
from workbench.language.model.claims import Cases, Chain, Claim, Fix, Have, Obtain, Suppose, Take
from workbench.language.model.setting import D, M
from workbench.language.printing.plain_text import statement_text, to_text

GENERAL = Path(__file__).with_name("general.txt").read_text(encoding="utf-8")


def entry(steps, head="given X\n  assume h subset X; a > 0"):
    lines = "".join(f"    {line}\n" for line in steps.split("\n"))
    return parse_document(f"claim c\n  {head}\n  show true\n  proof\n{lines}", "c.wb").claims[0]


def test_general_claims_print_as_they_are_written():
    claims = {claim.name: claim for claim in parse_document(GENERAL, "general.wb").claims}
    assert len(claims) == 8
    for name in ("small_gap", "thresholds_pac", "coordinates", "vc_linear", "no_free_lunch", "agnostic"):
        written = GENERAL.split(f"claim {name}\n")[1].split("\n")
        head = written[: 1 + next(n for n, line in enumerate(written) if line.startswith("  show"))]
        assert statement_text(claims[name]) == "; ".join(line.strip() for line in head)
    (cases,) = claims["small_gap"].proof
    assert [[type(step) for step in case.proof] for case in cases.cases] == [
        [Have, Chain],
        [Obtain, Have, Chain],
    ]
    suppose, low = claims["agnostic"].proof
    assert [type(step) for step in (suppose, low, *low.proof)] == [Suppose, Have, Fix, Chain]


def test_what_steps_hold():
    steps = entry(
        "fix 0 < eps < 1; b, c in R; n\nsuppose b > 0; c > 0\ntake t = b + c\n"
        "obtain B subset h: |B| = t  by lemma(g = h, D = D)\ncase t > 1\n  true\ncase t <= 1\n  true"
    ).proof
    eps, pair, n, first, second, take, obtain, cases = steps
    assert (eps.variables, to_text(eps.condition.term)) == ((Var("eps"),), "0 < eps < 1")
    assert (pair.variables, pair.condition.term, n.variables) == ((Var("b"), Var("c")), TRUE, (Var("n"),))
    assert [to_text(step.condition.term) for step in (first, second)] == ["b > 0", "c > 0"]
    assert isinstance(take, Take) and to_text(take.value) == "b + c"
    assert to_text(obtain.condition.term) == "B subset h and |B| = b + c"
    assert dict(obtain.by[0].values)["D"] == D
    assert isinstance(cases, Cases) and len(cases.cases) == 2


def test_fixed_variables_differ_from_all_others():
    first, second, size, distribution, last = entry(
        "have p: true\n  fix t\n  have q: t = t\nhave q: t' > 0\n  fix t\n  t = t\n"
        "fix m in N; D in distributions\nPr[Rhat(h) > R(h)] <= 1"
    ).proof
    names = [step.variables[0].name for step in (first.proof[0], second.proof[0], size, distribution)]
    assert names == ["t", "t''", "m'", "D'"]
    assert last.links[0].formula.term.free.isdisjoint({M, D})
    assert to_text(last.links[0].formula.term) == "under(D': Pr[Rhat(h) > R(h)] <= 1)"


def test_a_taken_distribution_is_the_current_one():
    take, step = entry("take D = uniform(h, h)\nR(h) = 0").proof
    assert take.value in step.links[0].formula.term.children[0].children[0].children


def test_a_step_word_may_be_a_number():
    assert [type(step) for step in entry("case > 0\ndefine + fix > 0", "assume fix > 0").proof] == [Chain] * 2


@pytest.mark.parametrize(
    ("steps", "line", "words"),
    [
        ("fix a > 0", 1, "already has a meaning"),
        ("fix t\nfix t", 2, "already has a meaning"),
        ("t > 0\nobtain t: t > 0", 2, "already has a meaning"),
        ("fix t, t in R", 1, "already has a meaning"),
        ("take a = 1", 0, "used before"),
        ("fix", 1, "a name to bind"),
        ("fix t > t", 1, "mentions it"),
        ("fix b < c < 1", 1, "two readings"),
        ("fix t by p", 1, "range"),
        ("obtain t in R", 1, "`:`"),
        ("suppose a", 1, "a statement must stand"),
        ("suppose a > 0\n  > 1", 2, "cannot go on"),
        ("case a > 1\ncase a <= 1\n  true", 1, "no steps"),
        ("case a > 1\n  true\ntrue", 3, "cases end their block"),
        ("have p: true\n  let t = 1", 1, "no steps"),
        ("have p: true\n  fix t\nt > 0", 3, "block that has ended"),
        ("case a > 1\n  let t = 1\n  true\ncase t > 1\n  true", 4, "block that has ended"),
        ("have p: true\n  have p: true", 2, "already has a step"),
        ("have p: a > 0\n  a > 1\n> 2", 3, "goes on from line"),
        ("have p: a > 0\n  a > 1\nby q", 3, "goes on from line"),
        ("fix m in N\nRhat(h) >= 0", 2, "bound anew"),
        ("let r = Rhat(h)\nfix D in distributions\nPr[r > 0] >= 0", 3, "has another"),
        ("take m = Rhat(h)", 1, "cannot depend on the sample"),
        ("\n".join(" " * n + "case true" for n in range(300)), 21, "nested"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faulty_steps(steps, line, words):
    fault = entry(steps).fault
    assert words in fault.message
    assert fault.place.line == (5 + line if line else 3)


def test_only_faults_with_places_come_of_damaged_documents():
    chance, words, read = random.Random(3), GENERAL.replace("\n", " \n").split(" "), 0
    for _ in range(60):
        damaged = list(words)
        for _ in range(12):
            at = chance.randrange(len(damaged))
            damaged[at : at + chance.randint(0, 2)] = chance.choices(words, k=chance.randint(0, 1))
        for found in parse_document(" ".join(damaged), "d.wb").claims:
            assert statement_text(found) if isinstance(found, Claim) else found.fault.place
            read += isinstance(found, Claim)
    assert read > 80


def test_definitions_come_from_the_files_that_are_used(tmp_path):
    files = {
        "base": "class rays = (x) -> x >= a\ndefine size = VCdim(rays)\ndefine c = 1",
        "middle": "use base\ndefine twice = 2*size\ndefine c = 2",
        "main": "use middle\nclaim a\n  show twice > c*size\nclaim b\n  show VCdim(rays) = 1",
        "both": "use middle, base\ndefine twice = 0\nclaim a\n  show twice = 0\nclaim b\n  show c = 1",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.wb").write_text(text)
    assert "no claims" in load([tmp_path / "middle.wb"])[0].claim.fault.message
    assert len(load([tmp_path])) == 4
    seen, private = (found.claim for found in load([tmp_path / "main.wb"]))
    assert seen.show.term.free == {Var("size")}
    assert "no class `rays`" in private.fault.message
    own, ambiguous = (found.claim for found in load([tmp_path / "both.wb"]))
    assert to_text(own.show.term.children[0].body) == "0"
    assert "ambiguous" in ambiguous.fault.message
