"""One case: made from the seed and its number, put to the workbench, and judged by the oracle."""

import inspect
import traceback
from contextlib import suppress
from dataclasses import dataclass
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
from workbench.search.facts import assuming
from workbench.search.solver import attempt
from workbench.search.steps import solve

from . import random_claims, vector_claims
from .general import FINITE, GUESSES, LAWS, in_general
from .inferring import derived
from .instances import through_an_axiom
from .inventing import about_chances, about_classes, about_numbers, expand
from .library import CHAPTERS, OTHER_FILES, claims_in, files_of, with_definitions
from .mutating import changed, mutant
from .oracle.judge import AGREES, NO_OPINION, judge_proved, judge_refuted
from .oracle.models import judge_theorems
from .tampering import replayed, tampered
from .typesetting import in_unicode, typeset

SHARES = {"chapter": 5, "mutant": 3, "real": 16, "chance": 4, "class": 5, "certificate": 4}
SHARES |= {"law": 4, "near_law": 6, "guess": 5, "finite": 5, "latex": 11}
SHARES |= {"vector_law": 5, "vector_near": 8, "vector_guess": 5, "vector_print": 6}
SHARES |= {"random_law": 5, "random_near": 8, "random_guess": 6}
# These go past the search for counterexamples, which can hide an unsound rule.
SHARES |= {"solver": 12, "prover": 5, "rule": 12, "inference": 3, "random_step": 5, "axiom": 3}
GENERAL = {"law": LAWS, "near_law": LAWS, "guess": GUESSES, "finite": FINITE}
VECTORS = dict.fromkeys(("vector_law", "vector_near"), vector_claims.LAWS)
VECTORS["vector_guess"] = vector_claims.GUESSES
RANDOM = dict.fromkeys(("random_law", "random_near"), random_claims.LAWS)
RANDOM["random_guess"] = random_claims.GUESSES
TYPESET = ("real", "real", "real", "real", "chance", "law", "near_law", "guess", "finite")
NO_VERDICT = "no verdict"
LEMMA_SECONDS = 10
LONGER_FOR_PROOFS = 4  # a written proof has many steps, and soon ends at a bad one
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
    chapter: str = ""

    @property
    def is_fault(self):
        return self.opinion not in (AGREES, NO_OPINION, NO_VERDICT)


def checked(text, path, seconds, within=()):
    claim = parse_document(text, "case.wb").claims[-1]
    if not isinstance(claim, Claim):
        return None
    within = (*within, claim.name)
    homes = {name: file for file in files_of(path) for name in claims_in(file)} if path else {}
    named = sorted(named_in(claim).intersection(homes).difference(within))
    earlier = {name: outcome for name in named if (outcome := lemma(homes[name], name, within[1:]))}
    with time_limit(seconds):
        return check_claim(claim, earlier)


_LEMMAS = {}


def lemma(path, name, within):
    """`within` are those that wait for it, since a test case may name claims in a circle."""
    if (path, name) not in _LEMMAS:
        text = with_definitions(claims_in(path)[name], path)
        _LEMMAS[path, name] = checked(text, path, LEMMA_SECONDS, ("", *within))
    return _LEMMAS[path, name]


def opinion_of(text, verdict, found, rng):
    if verdict == "proved":
        return judge_proved(text, rng)
    if verdict == "refuted":
        return judge_refuted(text, found.values, found.table, found.explanation, rng)
    return NO_VERDICT


def through_the_checker(text, path, seconds, rng, is_law=False):
    if (outcome := checked(text, path, seconds)) is None:
        return "error", NO_VERDICT
    verdict = outcome.result.verdict
    if verdict == "refuted" and is_law:
        return verdict, "refuted, but true by construction"
    return verdict, opinion_of(text, verdict, outcome.result.counterexample, rng)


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


def by_the_rules_of_probability(text, seconds, rng):
    """Those that its step names, or else all. Nothing asks that the claim be defined."""
    head, _, proof = text.partition("  proof\n")
    if not isinstance(claim := parse_document(head, "case.wb").claims[0], Claim):
        return "error", NO_VERDICT
    facts = assuming((), *claim.statement.assumptions)
    rules = proof.partition(" by ")[2].strip().split(", ") if proof else random_claims.RULES
    with suppress(OutOfTime), time_limit(seconds):
        if solve(claim.show.term, facts, rules) is not None:
            opinion = judge_proved(head, rng)
            return "proved", NO_OPINION if opinion.startswith("proved, but undefined") else opinion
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


def invented(kind, rng):
    if kind in GENERAL:
        text = in_general(GENERAL[kind], rng)
        return changed(text, rng) if kind == "near_law" else text
    if kind in VECTORS:
        text = vector_claims.about_vectors(VECTORS[kind], rng)
        return changed(text, rng) if kind == "vector_near" else text
    if kind in RANDOM:
        text = random_claims.about_randomness(RANDOM[kind], rng)
        return changed(text, rng) if kind == "random_near" else text
    if kind in ("chance", "class"):
        return about_chances(rng) if kind == "chance" else about_classes(rng)
    return about_numbers({"solver": "link", "prover": "law"}.get(kind, "real"), rng)


def run_case(seed, number, seconds, kinds=tuple(SHARES), chapters=tuple(CHAPTERS)):
    rng, path, text = Random(f"{seed}/{number}"), None, ""
    kind = rng.choices(kinds, [SHARES[kind] for kind in kinds])[0]
    subject = rng.choice(TYPESET) if kind == "latex" else kind
    subject = rng.choice(list(VECTORS)) if kind == "vector_print" else subject
    subject = rng.choice(("random_near", "random_guess")) if kind == "random_step" else subject
    seconds *= LONGER_FOR_PROOFS if subject in RANDOM else 1
    try:
        if kind in ("rule", "axiom"):
            return Finding(kind, *(through_a_rule if kind == "rule" else through_an_axiom)(rng))
        if kind == "inference":
            return Finding(kind, "# random inferences\n", "proved", judge_theorems(*derived(rng)))
        if kind in ("chapter", "mutant"):
            text = mutant(path := rng.choice(chapters if kind == "chapter" else OTHER_FILES), rng)
            seconds *= LONGER_FOR_PROOFS if "  proof\n" in text else 1
        else:
            text = invented(subject, rng)
            text = typeset(text, rng) if kind == "latex" else text
            text = rng.choice((typeset, typeset, in_unicode))(text, rng) if kind == "vector_print" else text
        if kind in ("solver", "prover"):
            proves = by_the_solver if kind == "solver" else by_the_prover
            return Finding(kind, text, *straight_to(proves, text, seconds, rng))
        if kind == "random_step":
            return Finding(kind, text, *by_the_rules_of_probability(text, seconds, rng))
        if kind == "certificate":
            return Finding(kind, *through_a_certificate(text, seconds, rng))
        judged = through_the_checker(
            text, path, seconds, rng, is_law=subject in ("law", "vector_law", "random_law")
        )
        return Finding(kind, text, *judged, path.stem if kind == "chapter" else "")
    except Exception:
        return Finding(kind, text, "crash", traceback.format_exc(limit=-6))
