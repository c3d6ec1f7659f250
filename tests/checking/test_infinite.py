"""An infinite VC dimension is answered from a bundled theorem, found by its statement and checked afresh."""

from functools import cache
from math import inf

import pytest

import workbench
from workbench.checking import claim, infinite, library
from workbench.checking.claim import STANDARD
from workbench.language.elaboration.standalone import read_claim, read_class
from workbench.report.classes_text import answer_json


def test_the_sine_family():
    result = workbench.vcdim("sine", timeout=60)
    assert (result.lower, result.upper, result.settled) == (inf, inf, True)
    answer = answer_json(result)
    assert (answer["lower"], answer["upper"]) == ("inf", "inf")
    assert "vc_sine" in answer["rests_on"]


@pytest.mark.slow
def test_claims_about_it():
    proved = workbench.prove("VCdim(sine) = inf", timeout=60)
    assert proved.verdict == "proved" and "vc_sine" in proved.rests_on
    assert workbench.prove("VCdim(sine) <= 100", timeout=60).verdict == "refuted"


def test_the_other_convention_for_sign_zero():
    assert workbench.vcdim("(x) -> sin(w*x) > 0", timeout=60).lower == inf


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        ("VCdim(sine) <= VCdim(sine) + 1", "error"),
        ("VCdim(sine) <= 1/0", "error"),
        ("VCdim(sine) <= log2(|sine|)", "unknown"),
        ("not VCdim(sine) in {VCdim(G) for G in {sine}}", "unknown"),
    ],
)
def test_an_infinite_dimension_hides_no_undefined_part(formula, verdict, monkeypatch):
    monkeypatch.setattr(claim, "infinite_dimensions", lambda *_: sine_is_infinite())
    assert claim.check_claim(read_claim(formula), {}).result.verdict == verdict


@cache
def sine_is_infinite():
    return [infinite.infinite_dimension(read_class("sine"), STANDARD)]


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        ("VCdim(H) in {VCdim(G) for G in {H}} implies VCdim(H) < inf", "unknown"),
        ("VCdim({h in H: 1/0 > 0}) <= inf", "error"),
    ],
)
def test_nor_does_one_that_may_be_infinite(formula, verdict):
    assert claim.check_claim(read_claim(formula, "H in classes"), {}).result.verdict == verdict


def test_only_a_class_with_a_copy_of_it_is_linked():
    sine = read_class("sine")
    assert infinite._links(sine, read_class("(t) -> sin(a*t + b) >= 0"))
    assert infinite._links(sine, read_class("(t) -> sin(a*t) >= -2")) is None
    assert infinite._links(sine, read_class("(t) -> sin(a*t) >= 0 where a = 1")) is None


def test_a_name_or_a_citation_is_not_enough(tmp_path, monkeypatch):
    (tmp_path / "wishful.wb").write_text(
        "claim vc_sine\n  show 1 = 1\n"
        "claim trusting\n  show VCdim(sine) = inf\n  proof\n    cite hope: VCdim(sine) = inf\n"
        "claim unfinished\n  show VCdim(sine) = inf\n  proof\n    1 = 1\n"
    )
    monkeypatch.setattr(library, "bundled_folder", lambda: tmp_path)
    assert infinite.infinite_dimension(read_class("sine"), STANDARD) is None
