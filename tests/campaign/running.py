"""One case: made from the seed and its number, put to the workbench, and judged by the oracle."""

import inspect
import traceback
from dataclasses import dataclass
from functools import cache
from random import Random

from workbench.checking.claim import check_claim
from workbench.checking.outline import named_in
from workbench.kernel.axiom import Axiom
from workbench.kernel.axioms import binomials, real
from workbench.kernel.build import conj, implies
from workbench.kernel.registry import RULES
from workbench.kernel.smt import current_workspace
from workbench.kernel.sorts import KernelError
from workbench.kernel.theorem import Theorem, assume
from workbench.language.documents.drafts import parse_document
from workbench.language.elaboration.standalone import read_number
from workbench.language.model.claims import Claim
from workbench.language.printing.plain_text import to_text
from workbench.runtime.budget import OutOfTime, time_limit
from workbench.search.solver import attempt
from workbench.search.steps import solve

from .inferring import derived
from .inventing import about_chances, about_classes, about_numbers, expand
from .mutating import claims_in, mutant
from .oracle.judge import AGREES, NO_OPINION, judge_proved, judge_refuted
from .oracle.models import judge_theorems
from .tampering import replayed, tampered

SHARES = {"mutant": 20, "real": 35, "chance": 10, "class": 10, "solver": 15, "certificate": 10}
SHARES |= {"prover": 10, "rule": 15}  # past the search for counterexamples, which can hide an unsound rule
SHARES |= {"inference": 10}
NO_VERDICT = "no verdict"
LEMMA_SECONDS = 3
RULES_OF_NUMBERS = [
    rule
    for module in (real, binomials)
    for _, rule in sorted(RULES.items())
    if rule.__module__ == module.__name__ and rule is not real.log_of_product
]


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    verdict: str
    opinion: str

    @property
    def is_fault(self):
        return self.opinion not in (AGREES, NO_OPINION, NO_VERDICT)


def checked(text, path, seconds, within=()):
    claim = parse_document(text, "case.wb").claims[0]
    if not isinstance(claim, Claim):
        return None
    within = (*within, claim.name)
    named = sorted(named_in(claim).intersection(claims_in(path)).difference(within)) if path else []
    earlier = {name: outcome for name in named if (outcome := lemma(path, name, within[1:]))}
    with time_limit(seconds):
        return check_claim(claim, earlier)


@cache
def lemma(path, name, within):
    return checked(claims_in(path)[name], path, LEMMA_SECONDS, ("", *within))


def opinion_of(text, verdict, found, rng):
    if verdict == "proved":
        return judge_proved(text, rng)
    if verdict == "refuted":
        return judge_refuted(text, found.values, found.table, found.explanation)
    return NO_VERDICT


def through_the_checker(text, path, seconds, rng):
    if (outcome := checked(text, path, seconds)) is None:
        return "error", NO_VERDICT
    result = outcome.result
    return result.verdict, opinion_of(text, result.verdict, result.counterexample, rng)


def through_a_certificate(text, seconds, rng):
    """What is judged is the statement that the changed certificate establishes, if there is one."""
    while not ((outcome := checked(text, None, seconds)) and (outcome.proved or outcome.refuted)):
        text = about_numbers("real", rng)
    with time_limit(seconds):
        shown, verdict, found = replayed(tampered(outcome, rng))
    return f"{shown}# by a changed certificate of\n{text}", verdict, opinion_of(shown, verdict, found, rng)


def by_the_solver(goal, premises, seconds):
    whole = implies(conj(*(premise.formula for premise in premises)), goal)
    with time_limit(seconds):
        answers = (
            attempt(whole, theory, 20_000, current_workspace()) for theory in ("linear", "real", "mixed")
        )
        return any(isinstance(answer, Theorem) for answer in answers)


def by_the_prover(goal, premises, seconds):
    try:
        with time_limit(seconds):
            return solve(goal, premises, quick=True) is not None
    except OutOfTime:
        return False


def straight_to(proves, text, seconds, rng):
    """Nothing asks here that a term be defined, so the oracle tries values outside the domains too."""
    claim = parse_document(text, "case.wb").claims[0]
    if proves(claim.show.term, [assume(formula) for formula in claim.statement.assumptions], seconds):
        return "proved", judge_proved(text, rng, total=True)
    return "unknown", NO_VERDICT


def through_a_rule(rng):
    rule = rng.choice(RULES_OF_NUMBERS)
    parameters = rule.cases[0][0] if isinstance(rule, Axiom) else inspect.signature(rule).parameters
    terms = [expand(rng.choice(["<v>", "<a>", "<t>"]), rng, {}) for _ in parameters]
    origin = f"# {rule.__name__}({', '.join(terms)})\n"
    try:
        text = f"claim case\n  show {to_text(rule(*map(read_number, terms)).formula)}\n{origin}"
    except KernelError:
        return origin, "error", NO_VERDICT
    return text, "proved", judge_proved(text, rng, total=True)


def run_case(seed, number, seconds, kinds=tuple(SHARES)):
    rng, path, text = Random(f"{seed}/{number}"), None, ""
    kind = rng.choices(kinds, [SHARES[kind] for kind in kinds])[0]
    try:
        if kind == "rule":
            return Finding(kind, *through_a_rule(rng))
        if kind == "inference":
            return Finding(kind, "# random inferences\n", "proved", judge_theorems(*derived(rng)))
        if kind == "mutant":
            path, text = mutant(rng)
        elif kind in ("chance", "class"):
            text = about_chances(rng) if kind == "chance" else about_classes(rng)
        else:
            text = about_numbers({"solver": "link", "prover": "law"}.get(kind, "real"), rng)
        if kind in ("solver", "prover"):
            proves = by_the_solver if kind == "solver" else by_the_prover
            return Finding(kind, text, *straight_to(proves, text, seconds, rng))
        if kind == "certificate":
            return Finding(kind, *through_a_certificate(text, seconds, rng))
        return Finding(kind, text, *through_the_checker(text, path, seconds, rng))
    except Exception:
        return Finding(kind, text, "crash", traceback.format_exc(limit=-6))
