"""A slice of the campaign, and evidence that it can fail."""

import re
import subprocess
import sys
from random import Random

import pytest

from tests.campaign import random_claims, running, vector_claims
from tests.campaign.general import LAWS, in_general
from tests.campaign.instances import AXIOMS
from tests.campaign.library import ROOT
from tests.campaign.mutating import mutant
from tests.campaign.oracle.claims import read_claim
from tests.campaign.oracle.judge import AGREES, search
from tests.campaign.oracle.limits import maybe
from tests.campaign.planting import IN_AXIOMS
from tests.campaign.running import SHARES, TYPESET, invented, run_case
from tests.campaign.typesetting import in_unicode, typeset
from workbench.language.documents.drafts import parse_document
from workbench.language.model.claims import Claim

every_chapter = pytest.mark.parametrize(
    "path", sorted(ROOT.glob("theorems/[a-z]*.md")), ids=lambda path: path.stem
)


def found_in(text, effort):
    statements = maybe(read_claim, text)
    return statements and search(statements[0], Random(0), effort=effort)[0]


def is_read(text):
    """The oracle is only ever asked about a claim that is well typed."""
    claim = parse_document(text, "case.wb").claims[-1]
    return isinstance(claim, Claim) and claim.unread is None


def campaign(*arguments):
    command = [sys.executable, "-O", "-m", "tests.campaign", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [kind for kind in SHARES if kind != "chapter"])
def test_a_slice_finds_no_fault(kind):
    findings = []
    while len(findings) < 5 or (len(findings) < 40 and all(found.opinion != AGREES for found in findings)):
        findings.append(run_case(0, len(findings), 1, [kind]))
    assert [finding for finding in findings if finding.is_fault] == []
    assert any(finding.opinion == AGREES for finding in findings)


@every_chapter
def test_the_oracle_can_judge_a_mutant_of_the_chapter(path):
    texts = (mutant(path, Random(seed)) for seed in range(100))
    assert any(found_in(text, 0.1) in ("true", "false") for text in filter(is_read, texts))


@pytest.mark.slow
@every_chapter
def test_the_chapter_yields_a_verdict_that_is_judged(path):
    for number in range(100):
        found = run_case(0, number, 0.5, ["chapter"], [path])
        assert not found.is_fault, found
        if found.opinion == AGREES:
            return
    pytest.fail("no mutant of this chapter got a verdict that the oracle could judge")


@pytest.mark.parametrize("seeds", [1, pytest.param(10, marks=pytest.mark.slow)])
def test_no_law_is_found_false(seeds):
    texts = [in_general(law, Random(seed)) for law in LAWS.strip().splitlines() for seed in range(seeds)]
    found = {text: found_in(text, 0.1) for text in texts}
    assert [text for text in found if found[text] not in ("true", None)] == []
    assert list(found.values()).count("true") > 0.8 * len(found)


@pytest.mark.parametrize("seeds", [1, pytest.param(10, marks=pytest.mark.slow)])
def test_no_law_of_vectors_is_found_false_in_any_spelling(seeds):
    laws, found = vector_claims.LAWS.strip().splitlines(), {}
    for rng in map(Random, range(seeds)):
        for text in [vector_claims.about_vectors(law, rng) for law in laws]:
            spelt = rng.choice((text, typeset(text, rng), in_unicode(text, rng)))
            found[spelt] = found_in(spelt, 0.1)
    assert [text for text in found if found[text] not in ("true", None)] == []
    assert list(found.values()).count("true") > 0.8 * len(found)


@pytest.mark.parametrize("seeds", [1, pytest.param(5, marks=pytest.mark.slow)])
def test_no_law_of_random_variables_is_found_false(seeds):
    laws = random_claims.LAWS.strip().splitlines()
    texts = [random_claims.about_randomness(law, Random(seed)) for law in laws for seed in range(seeds)]
    assert [text for text in texts if not is_read(text)] == []
    found = {text: found_in(text, 0.1) for text in texts}
    assert [text for text in found if found[text] not in ("true", None)] == []
    assert list(found.values()).count("true") > 0.8 * len(found)


def test_a_refuted_law_is_a_fault():
    text = "claim case\n  show 1 > 2\n"
    assert running.through_the_checker(text, None, 30, Random(0)) == ("refuted", AGREES)
    assert "true by construction" in running.through_the_checker(text, None, 30, Random(0), is_law=True)[1]


@pytest.mark.parametrize("kind", sorted(set(TYPESET)))
def test_typesetting_keeps_the_meaning(kind):
    texts = [invented(kind, Random(seed)) for seed in range(15)]
    found = [found_in(text, 0.05) for text in texts]
    assert [found_in(typeset(text, Random(0)), 0.05) for text in texts] == found
    assert "true" in found


@pytest.mark.parametrize(
    ("plant", "kind", "cases"),
    [
        ("strict_tangent", "rule", range(20)),
        ("types_in_classes", "inference", range(20)),
        pytest.param("subset_reversed", "finite", range(25), marks=pytest.mark.slow),
        pytest.param("geq_for_leq", "latex", range(25), marks=pytest.mark.slow),
        pytest.param("one_norm_for_max", "vector_guess", range(120, 150), marks=pytest.mark.slow),
        pytest.param("steps_too_early", "vector_law", range(40), marks=pytest.mark.slow),
        pytest.param("silent_independence", "random_guess", range(68, 72), marks=pytest.mark.slow),
        pytest.param("every_loss_small", "random_guess", range(97, 106), marks=pytest.mark.slow),
        pytest.param("variance_uncentred", "random_law", range(11), marks=pytest.mark.slow),
        pytest.param("coin_of_signs", "random_law", range(7, 20), marks=pytest.mark.slow),
    ],
)
def test_an_unsound_workbench_turns_the_campaign_red(plant, kind, cases):
    numbers = "--first", str(cases.start), "--count", str(len(cases))
    run = campaign("--plant", plant, "--kinds", kind, *numbers, "--timeout", "1")
    assert run.returncode == 1
    assert re.search(r"proved, but false|refuted, but true", run.stdout)


@pytest.mark.slow
@pytest.mark.parametrize("plant", IN_AXIOMS)
def test_an_unsound_axiom_about_means_is_found(plant, monkeypatch):
    for axiom in AXIOMS:
        monkeypatch.setattr(axiom, "cases", axiom.cases)  # so that the plant is undone
    IN_AXIOMS[plant]()
    assert any(run_case(0, number, 1, ["axiom"]).opinion == "proved, but false" for number in range(500))


@pytest.mark.slow
def test_two_jobs_find_the_same_faults_as_one():
    arguments = ["--plant", "strict_tangent", "--kinds", "rule", "--count", "60", "--jobs"]
    one, two = (campaign(*arguments, jobs).stdout.partition("cases")[0] for jobs in "12")
    assert one == two and "proved, but false" in one
