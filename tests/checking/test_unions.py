"""Unions and intersections of classes, sizes of sets, and the theorems on dimensions in a user's proof."""

import pytest

import workbench

CLASSES = "G in classes; K in classes; n in N"
SETS = "A subset X; B subset X; finite(A); finite(B)"


def checked(write, text):
    return workbench.check(write("notes.wb", text), timeout=60).claims[-1]


@pytest.mark.parametrize(
    ("assumptions", "formula", "verdict"),
    [
        (CLASSES, "VCdim(G) <= VCdim(G union K)", "proved"),
        (CLASSES, "VCdim(G intersect K) <= VCdim(G)", "proved"),
        (CLASSES, "growth(G union K, n) <= growth(G, n) + growth(K, n)", "proved"),
        (CLASSES, "growth(G union K, n) <= growth(G, n)", "refuted"),
        (f"{CLASSES}; finite(G); finite(K)", "|G union K| <= |G| + |K|", "proved"),
        (SETS, "|A union B| + |A intersect B| = |A| + |B|", "proved"),
        (SETS, "|A| <= 0", "refuted"),
        (SETS, "|A| >= 1", "refuted"),
        (SETS, "|A| <= |B|", "refuted"),
    ],
)
def test_simple_claims_need_no_proof(write, assumptions, formula, verdict):
    assert checked(write, f"claim c\n  given X\n  assume {assumptions}\n  show {formula}").verdict == verdict


def test_the_bounds_of_a_lemma_are_matched_to_the_assumptions(write):
    text = """
        use unions
        claim c
          assume G in classes; K in classes; VCdim(G) <= 3; VCdim(K) <= 4
          show VCdim(G union K) <= 8
          proof
            VCdim(G union K) <= 8  by vc_union
    """
    assert checked(write, text).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "reason", "verdict"),
    [
        ("= d", "have VCdim(halfspaces(d)) = d + 1  by vc_halfspaces", "refuted"),
        ("= d", "cite known: VCdim(halfspaces(d)) = d + 1", "rejected"),
        ("= d + 1", "have VCdim(halfspaces(d)) >= d  by vc_halfspaces", "rejected"),
    ],
)
def test_steps_refute_a_claim_only_if_they_prove_its_opposite(write, formula, reason, verdict):
    text = f"use halfspaces\nclaim c\n  show VCdim(halfspaces(d)) {formula}\n  proof\n    {reason}"
    assert checked(write, text).verdict == verdict
