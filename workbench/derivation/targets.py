"""The bounds that `derive` knows by name, in the claim language.

Those with `links` have their proof checked on every run. Those with a `theorem` take their statement from the
library. The cited ones are in cited.toml.
"""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple


class Link(NamedTuple):
    text: str
    rule: str
    reason: str
    fact: str = ""  # a formula that ends the reason


@dataclass(frozen=True)
class Target:
    """What to solve or minimise. With `links`, it is `tail <= delta`, for a tail bound with K = |H|."""

    text: str = ""
    assume: str = ""
    given: str = ""
    probability: str = ""
    probability_assume: str = ""
    links: tuple[Link, ...] = ()  # the chain from `probability` up to the tail bound
    guarantee: str = ""  # what then holds with probability at least 1 - delta
    source: str = ""
    measures: tuple[str, ...] = ()  # what `compare` needs a value for, beside the accuracy and delta
    unknown: str | None = None  # what to solve for, unless the user says otherwise
    is_risk: bool = True  # whether eps measures a risk, and so says nothing from 1 on
    theorem: str = ""  # the library's claim that gives the text, the assumptions and the guarantee


def _cited() -> dict[str, Target]:
    entries = tomllib.loads(files(__package__).joinpath("cited.toml").read_text(encoding="utf-8"))
    return {
        name: Target(
            entry["inequality"],
            "; ".join(filter(None, (_VC, entry.get("assume")))),
            guarantee=entry["guarantee"],
            source=entry["source"],
            measures=("d",),
        )
        for name, entry in entries.items()
    }


_FINITE = "K in N; K >= 1; m in N; m >= 1; eps > 0; delta > 0"
_VC = "d in N; d >= 1; m in N; m >= 1; 0 < eps < 1; 0 < delta < 1"
_ROUNDS = "T in N; T >= 1"
_EDGE = "0 < gamma <= 1/2"
_BOOK = "Shalev-Shwartz and Ben-David, Understanding Machine Learning"
_NETWORKS = "Anthony and Bartlett, Neural Network Learning"
_UNION = "union bound"
_HOEFFDING = "Hoeffding's inequality"
_COUNT = "add up equal terms"

TARGETS = {
    "realizable": Target(
        "K*exp(-eps*m) <= delta",
        _FINITE,
        "finite H, realizable",
        "Pr[R(erm) > eps]",
        "0 < eps < 1",
        (
            Link("<= Pr[exists h in H: R(h) > eps and Rhat(h) = 0]", "inclusion", "erm fits the sample"),
            Link("<= sum(h in H: Pr[R(h) > eps and Rhat(h) = 0])", "union_bound", _UNION),
            Link("<= sum(h in H: (1 - eps)^m)", "independence", "independent examples"),
            Link("= |H|*(1 - eps)^m", "", _COUNT),
            Link("<= |H|*exp(-eps*m)", "", "since", "1 - x <= exp(-x)"),
        ),
        "R(erm) <= eps, if realizable",
        _BOOK,
        ("K",),
    ),
    "uniform": Target(
        "2*K*exp(-2*m*eps^2) <= delta",
        _FINITE,
        "finite H",
        "Pr[exists h in H: abs(R(h) - Rhat(h)) > eps]",
        "eps > 0",
        (
            Link("<= sum(h in H: Pr[abs(R(h) - Rhat(h)) > eps])", "union_bound", _UNION),
            Link("<= sum(h in H: 2*exp(-2*m*eps^2))", "hoeffding", _HOEFFDING),
            Link("= 2*|H|*exp(-2*m*eps^2)", "", _COUNT),
        ),
        "abs(R(h) - Rhat(h)) <= eps for all h",
        _BOOK,
        ("K",),
    ),
    "agnostic": Target(
        "2*K*exp(-m*eps^2/2) <= delta",
        _FINITE,
        "finite H",
        "Pr[R(erm) > R(best) + eps]",
        "eps > 0",
        (
            Link(
                "<= Pr[exists h in H: abs(R(h) - Rhat(h)) > eps/2]",
                "inclusion",
                "erm fits the sample best",
            ),
            Link("<= sum(h in H: Pr[abs(R(h) - Rhat(h)) > eps/2])", "union_bound", _UNION),
            Link("<= sum(h in H: 2*exp(-2*m*(eps/2)^2))", "hoeffding", _HOEFFDING),
            Link("= 2*|H|*exp(-m*eps^2/2)", "", _COUNT),
        ),
        "R(erm) <= R(best) + eps",
        _BOOK,
        ("K",),
    ),
    "coordinates": Target("(d - 1)*2^(-m) <= delta", "d in N; d >= 2; m in N; m >= 1; delta > 0"),
    "chernoff": Target("exp(-s*eps + s^2/(8*m))", "m > 0; eps > 0; s > 0"),
    "gradient_descent": Target(
        "B^2/(2*eta*T) + eta*rho^2/2", f"B > 0; rho > 0; {_ROUNDS}; eta > 0", unknown="eta"
    ),
    "hedge": Target("log(K)/eta + eta*T/8", f"K in N; K >= 2; {_ROUNDS}; eta > 0", unknown="eta"),
    "adaboost": Target("exp(-2*gamma^2*T) <= eps", f"{_ROUNDS}; {_EDGE}; eps > 0", unknown="T"),
    "adaboost_consistent": Target(
        "exp(-2*gamma^2*T) < 1/m", f"{_ROUNDS}; {_EDGE}; m in N; m >= 1", unknown="T"
    ),
    "chebyshev": Target(theorem="chebyshev_guarantee", measures=("v",)),
    "hoeffding": Target(theorem="hoeffding_guarantee", measures=("M",)),
    "bernstein": Target(theorem="bernstein_guarantee", measures=("v", "M")),
    "rademacher": Target(theorem="rademacher_guarantee", measures=("c",)),
    "occam": Target(theorem="occam_guarantee", measures=("b",)),
    "holdout": Target(theorem="holdout_guarantee", measures=("k",)),
    "vc": Target(
        theorem="vc_guarantee",
        measures=("d",),
        source="Abu-Mostafa, Magdon-Ismail and Lin, Learning from Data",
    ),
    "vc_sauer": Target(
        theorem="vc_sauer_guarantee",
        measures=("d",),
        source=f"Vapnik and Chervonenkis, with Sauer's lemma, in {_NETWORKS}",
    ),
    "anthony_bartlett": Target(theorem="anthony_bartlett_guarantee", measures=("d",), source=_NETWORKS),
    **_cited(),
}
