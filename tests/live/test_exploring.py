"""What the screens Shattering and Derivation are told, without a browser."""

import re
import sys
from fractions import Fraction

import pytest

from workbench.derivation.deriving import derive_now
from workbench.faults import InputError
from workbench.language.elaboration.standalone import read_class, read_formula, read_points
from workbench.live.page import shattering
from workbench.live.page.derivation import Asked, Bound, prepared, sized, validate
from workbench.live.page.jobs import without_files


def bound_of(target, unknown=None, assume=""):
    return prepared(Asked(target, unknown, assume, None), derive_now(target, unknown, assume, ""))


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
        (sized, Bound(Asked("m >= d", None, "", None), None, None, {}), f"d=VCdim({table})", "d", None),
    ):
        with pytest.raises(InputError, match="opens no files"):
            without_files(*job)
    assert not opened


@pytest.mark.parametrize(
    ("target", "unknown", "at"),
    [
        ("coordinates", None, "delta=2^(-29), d=2"),
        pytest.param("2*exp(-2*m*eps^2) <= delta", "eps", "delta=0.05, m=400", marks=pytest.mark.slow),
        pytest.param("realizable", None, "eps=0.1, delta=0.05, K=973", marks=pytest.mark.slow),
        pytest.param("m >= a*log(m) + 5", None, "a=10", marks=pytest.mark.slow),
        ("m*a <= 10", None, "a=0.3"),
        pytest.param("hedge", None, "K=10, T=1000", marks=pytest.mark.slow),
    ],
)
def test_the_size_is_that_of_derive_without_deriving_again(monkeypatch, target, unknown, at):
    bound, expected = bound_of(target, unknown), derive_now(target, unknown, "", at)
    monkeypatch.delattr("workbench.derivation.deriving.answer")
    told = sized(bound, at, at.partition("=")[0], (0.1, 20))
    assert f'data-value="{expected.value or expected.greatest}"' in told["html"]
    assert expected.latex_remarks[0] in told["latex"]
    # The dot is the exact size, and the curve is found apart from it.
    x, y = map(float, re.search(r'cx="(.*?)" cy="(.*?)"', told["html"]).groups())
    curve = [map(float, pair.split(",")) for pair in re.search('points="(.*?)"', told["html"])[1].split()]
    assert min(abs(a - x) + abs(b - y) for a, b in curve) < 8


def test_sliders_keep_to_the_assumptions_and_side_conditions_are_told_apart():
    told = bound_of("m*eps >= k", assume="k in N; k >= 20; 0 < eps <= 1/4").shown
    eps, k = told["parameters"]
    assert (eps["value"], eps["stops"][-1], k["value"], k["stops"][0]) == ("0.1", "0.25", "20", "20")
    assert "Side conditions" not in told["html"]
    assert "Side conditions" in bound_of("m*eps >= k").shown["html"]


def test_values_outside_the_side_conditions_are_solved_for_all_the_same():
    told = sized(bound_of("a*x >= 6", "x"), "a=-2", "a", None)
    assert 'data-value="-3.000000"' in told["html"]
    assert r"x \le -3" in told["latex"]
