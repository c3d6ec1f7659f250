"""The bundled theorems get their verdicts, and their proofs do not go through for false neighbours.

The neighbours and the reasons why they are false are model-labelled.
"""

import re
import tomllib
from pathlib import Path

import pytest

import workbench

THEOREMS = Path(__file__).parents[1] / "theorems"
NEIGHBOURS = [
    neighbour
    for path in sorted((Path(__file__).parent / "neighbours").glob("*.toml"))
    for neighbour in tomllib.loads(path.read_text(encoding="utf-8"))["neighbour"]
]
LECTURE = {
    "proved": """finite_realizable uniform_convergence finite_agnostic model_selection finite_precision
        c_programs vc_coordinates vc_linear_10 sine_on_powers constant_one_example parity_one_example
        thresholds_pac intervals_pac rectangles_pac interval_unions_fail hoeffding_inequality vc_finite
        vc_sine vc_linear no_free_lunch_small no_free_lunch coordinate_m0 sauer_bound
        fundamental_theorem""",
    "refuted": "finite_precision_44 sine_on_integers finite_realizable_as_printed finite_agnostic_as_printed",
}
ALGORITHMS = [
    "cauchy_schwarz_inequality",
    "jensen_finite",
    "am_gm",
    "perceptron_mistakes",
    "halving_mistakes",
    "hedge_regret",
    "adaboost_training_error",
    "gradient_descent",
    "vc_halfspaces",
    "vc_union",
]
PROBABILITY = [
    "chebyshev_inequality",
    "variance_of_sum",
    "hoeffding_general",
    "chernoff_upper",
    "bernstein_inequality",
    "mcdiarmid_inequality",
    "maximal_inequality",
    "massart_lemma",
    "symmetrisation",
    "contraction_lemma",
    "rademacher_bound",
    "rademacher_linear",
    "vc_inequality",
    "occam_bound",
    "structural_risk_minimisation",
    "holdout_selection",
    "compression_bound",
    "stability_generalises",
    "pac_bayes",
]


def with_neighbours(chapter):
    """The chapter, with each claim followed by its neighbours under names of their own."""

    def twins(match):
        found = [match[0].rstrip("\n")]
        for index, neighbour in enumerate(NEIGHBOURS):
            if neighbour["claim"] == match[1]:
                assert neighbour["old"] in match[2], neighbour
                body = match[2].replace(neighbour["old"], neighbour["new"]).rstrip("\n")
                found.append(f"claim neighbour_{index}\n" + re.sub(r"^\s*expect .*\n?", "", body, flags=re.M))
        return "\n".join(found) + "\n"

    return re.sub(r"^claim (\w+).*\n((?:[ \t].*\n|\n)+)", twins, chapter, flags=re.M)


@pytest.mark.slow
def test_the_library():
    results = {claim.name: claim for claim in workbench.check(THEOREMS, timeout=120).claims}
    assert [name for name, result in results.items() if not result.as_expected()] == []
    wanted = {name: verdict for verdict, names in LECTURE.items() for name in names.split()}
    assert {name: results[name].verdict for name in wanted} == wanted
    assert {results[name].verdict for name in (*ALGORITHMS, *PROBABILITY, "thresholds_measurable")} == {
        "proved"
    }
    assert results["chernoff_upper_as_often_printed"].verdict == "refuted"
    assert [name for name, result in results.items() if result.verdict == "conditional"] == []
    assert "hoeffding" not in results["hoeffding_inequality"].rests_on
    established = {name for name, result in results.items() if result.verdict == "proved"}
    assert established == {neighbour["claim"] for neighbour in NEIGHBOURS}


@pytest.mark.slow
def test_no_false_neighbour_is_accepted(tmp_path):
    for path in THEOREMS.glob("*.md"):
        (tmp_path / path.name).write_text(with_neighbours(path.read_text(encoding="utf-8")), encoding="utf-8")
    results = {claim.name: claim for claim in workbench.check(tmp_path, timeout=120).claims}
    assert all(results[neighbour["claim"]].as_expected() for neighbour in NEIGHBOURS)
    verdicts = [results[f"neighbour_{index}"].verdict for index in range(len(NEIGHBOURS))]
    refused = ("refuted", "rejected", "unknown")
    assert [pair for pair in zip(NEIGHBOURS, verdicts, strict=True) if pair[1] not in refused] == []
    refuted = {
        one["claim"] for one, verdict in zip(NEIGHBOURS, verdicts, strict=True) if verdict == "refuted"
    }
    assert {*ALGORITHMS, *PROBABILITY} <= refuted


def test_the_contents_list_every_chapter():
    listed = re.findall(r"\]\((\w+\.md)\)", (THEOREMS / "README.md").read_text(encoding="utf-8"))
    assert sorted([*listed, "README.md"]) == sorted(path.name for path in THEOREMS.glob("*.md"))
