"""What the screens Shattering and Derivation are told, without a browser."""

import re
import sys
from fractions import Fraction

import pytest

from workbench.derivation.deriving import derive_now
from workbench.faults import InputError
from workbench.language.elaboration.standalone import read_class, read_formula, read_points
from workbench.live.page import shattering
from workbench.live.page.derivation import Asked, described, sized, validate
from workbench.live.page.jobs import without_files


@pytest.fixture
def explore(monkeypatch):
    def run(family, points):
        told = []
        monkeypatch.setattr(shattering, "report_progress", told.append)
        shattering.explore(family, read_points(points), 5)
        drawn = {key: value for news in told for key, value in news.get("drawn", {}).items()}
        return {key: value for news in told for key, value in news.items()} | {"drawn": drawn}

    return run


def test_labelings_follow_the_order_of_the_points_and_have_their_own_classifiers(explore):
    points = [Fraction(3), Fraction(-2), Fraction(1, 3)]
    told = explore("intervals", "3, -2, 1/3")
    assert [text for text, about in told["labelings"].items() if about["kind"] == "false"] == ["110"]
    assert "label 0 to 1/3" in told["labelings"]["110"]["text"]
    assert len(told["drawn"]) == 7
    for labeling, drawn in told["drawn"].items():
        a, b = (Fraction(value) for value in re.findall(r"=\s([^,]+)", drawn["text"]))
        assert "".join(str(int(a <= x <= b)) for x in points) == labeling
        ends = [float(x) / 10 - 5 for x in re.findall(r"[ML]([\d.]+)", drawn["path"])] or [9]
        assert "".join(str(int(min(ends) <= x <= max(ends))) for x in points) == labeling


def test_the_claim_speaks_of_the_typed_class(explore):
    family = "x -> s*x >= a where s in {-1, 1}  # both directions"
    formula = explore(family, "1, 2")["claim"].partition("show")[2]
    assert read_formula(formula).children[0] == read_class(family)


def test_a_class_of_the_other_dimension_gets_no_verdict(explore):
    told = explore("discs", "1, 2")
    assert told["dimension"] == 2
    assert "labelings" not in told


@pytest.mark.parametrize(
    ("family", "points", "cause"),
    [
        (" ", "1", "choose a class"),
        ("halfspaces(3)", "1", "only the line and the plane"),
        ("intervals", "1/2, 0.5", "both at 1/2"),
        ("x -> x >= a where x > 0", "-1", "outside the domain"),
        ("intervals", "1, 2, 3, 4, 5, 6, 7", "1 to 6 points"),
    ],
)
def test_a_fault_names_its_cause(explore, family, points, cause):
    with pytest.raises(InputError, match=cause):
        explore(family, points)


@pytest.mark.parametrize("name", ["secret.csv", "secret.npy"])
def test_no_table_is_opened(tmp_path, name):
    (path := tmp_path / name).write_text("1,0\n0,1\n")
    table, opened = f'table("{path}")', []
    sys.addaudithook(lambda event, given: event == "open" and str(given[0]) == str(path) and opened.append(1))
    for job in (
        (shattering.explore, table, ((Fraction(1),),), 5),
        (validate, Asked(f"m >= VCdim({table})", None, "", None)),
        (validate, Asked("m >= d", None, f"d = VCdim({table})", None)),
        (validate, Asked("m >= d", f"VCdim({table})", "", None)),
        (sized, Asked("m >= d", None, "", None), None, f"d=VCdim({table})", "d", None),
    ):
        with pytest.raises(InputError, match="opens no files"):
            without_files(*job)
    assert not opened


@pytest.mark.parametrize(
    ("target", "unknown", "at"),
    [
        ("coordinates", None, "delta=2^(-29), d=2"),
        ("2*exp(-2*m*eps^2) <= delta", "eps", "delta=0.05, m=400"),
        ("m*a <= 10", None, "a=0.3"),
        ("hedge", None, "K=10, T=1000"),
    ],
)
def test_the_size_is_that_of_derive_without_deriving_again(monkeypatch, target, unknown, at):
    general, expected = derive_now(target, unknown, "", ""), derive_now(target, unknown, "", at)
    monkeypatch.delattr("workbench.live.page.derivation.answer")
    told = sized(Asked(target, unknown, "", None), general, at, at.partition("=")[0], (0.1, 20))
    assert f'data-value="{expected.value or expected.greatest}"' in told["html"]
    assert expected.latex_remarks[0] in told["latex"]
    # The dot is the exact size, and the curve is found apart from it.
    x, y = map(float, re.search(r'cx="(.*?)" cy="(.*?)"', told["html"]).groups())
    curve = [map(float, pair.split(",")) for pair in re.search('points="(.*?)"', told["html"])[1].split()]
    assert min(abs(a - x) + abs(b - y) for a, b in curve) < 8


def test_sliders_keep_to_the_assumptions_and_side_conditions_are_told_apart():
    target, assume = "m*eps >= k*c", "k in N; k >= 20; 0 < eps <= 1/4"
    told = described(Asked(target, None, assume, None), derive_now(target, None, assume, ""))
    eps, _, k = told["parameters"]
    assert (eps["value"], eps["stops"][-1], k["value"], k["stops"][0]) == ("0.1", "0.25", "20", "20")
    assert "Side conditions" not in told["html"]
    assert (
        "Side conditions"
        in described(Asked(target, None, "", None), derive_now(target, None, "", ""))["html"]
    )
