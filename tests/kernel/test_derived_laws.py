"""Every law of `search/foundation` is derived from no hypothesis, and holds in random finite worlds."""

import importlib
import inspect
import pkgutil
from pathlib import Path

import pytest

from tests.kernel.finite_worlds import fault_of
from workbench.kernel.axioms.notation import A, B, D, f, m, n, t
from workbench.kernel.build import conj, implies, le, lt
from workbench.kernel.terms import Var, lam, op, replace
from workbench.language.model.setting import H
from workbench.search import foundation
from workbench.search.foundation import events, samples


def _laws():
    """By name: a function that gives the law at its own variables."""
    for found in pkgutil.iter_modules(foundation.__path__):
        module = importlib.import_module(f"{foundation.__name__}.{found.name}")
        for name, one in inspect.getmembers(module, inspect.isfunction):
            parameters = inspect.getclosurevars(one).nonlocals.get("parameters")
            if one.__module__ == module.__name__ and parameters is not None:
                yield f"{found.name}.{name}", (one, parameters)


z = Var("z", D.type.args[0])
HAPPENS = lam(z, A(z))
LAWS = dict(_laws()) | {
    "events.always": (events.certainty, (D, HAPPENS, True)),
    "events.never": (events.certainty, (D, HAPPENS, False)),
    "events.union_bound": (events.union_bound, (D, (HAPPENS, lam(z, B(z))))),
    "samples.hoeffding_above": (samples.hoeffding, (D, m, lam(z, f(z)), t, True)),
    "samples.hoeffding_below": (samples.hoeffding, (D, m, lam(z, f(z)), t, False)),
}


def derived(name):
    law, arguments = LAWS[name]
    return law(*arguments)


@pytest.mark.parametrize("name", LAWS)
def test_the_law_is_derived_from_no_hypothesis(name):
    theorem = derived(name)
    assert not theorem.hypotheses and not theorem.cites


def test_every_law_is_found():
    sources = "".join(
        path.read_text(encoding="utf-8") for path in Path(foundation.__file__).parent.glob("*.py")
    )
    assert len(dict(_laws())) == sources.count("\n@law(") > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", LAWS)
def test_the_law_holds_in_random_worlds(name):
    """More draws have too many outcomes, and three points have too many sequences of hypotheses."""
    formula = derived(name).formula
    most_points = 2 if H in formula.free else 3
    assert fault_of(implies(le(n, 2), formula), 40, most_points) is None


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("events.markov", lambda law: implies(law.args[0], lt(*law.args[1].args))),
        ("samples.hoeffding_above", lambda law: implies(conj(*law.args[0].args[:-1]), law.args[1])),
        (
            "samples.independence",
            lambda law: replace(law, {op("prob", D, HAPPENS) ** m: op("prob", D, HAPPENS)}),
        ),
    ],
)
def test_a_planted_false_law_is_found(name, change):
    assert fault_of(change(derived(name).formula)) == "false"
