"""Why a step was not established, in words: the part that did not match, or the condition that is open."""

from __future__ import annotations

from ..kernel.build import conj, conjuncts, eq
from ..kernel.statement import Statement
from ..kernel.terms import Lam, Op, Term, op
from ..language.model.matrices import has_matrices
from ..language.model.setting import (
    COUNTABLE,
    IS_BEST,
    LEARNER,
    SETTING_VARIABLES,
    TARGET,
    TARGET_LABELS,
    H,
    is_given,
)
from ..language.printing.plain_text import to_text
from ..search.facts import assuming, with_facts
from ..search.frames import Premises
from ..search.methods.induction import invites_induction
from ..search.methods.lemmas import Lemma
from ..search.methods.method import Fit
from ..search.probability.events import probabilities
from ..search.refuting import find_refutation
from ..search.shapes import is_comparison, is_numeric, is_op, uses
from ..search.steps import solve
from .fallacies import CHOSEN_AFTER, FOR_ALL, TITLES, Advice, fallacy, is_trained_on_its_sample
from .standard import on_classes

# Where a rule fits nowhere in the step.
_MISMATCHES = {
    "hoeffding": "no event here says that an average over the sample, of a term that sees one example only, "
    "passes a fixed level; or a sum of independent variables that lie in intervals",
    "markov": "no event here says that a quantity reaches a fixed level",
    "independence": "the examples are independent of each other, which gives Pr[Rhat(h) = 0] = (1 - R(h))^m; "
    "two events about the same sample need not be independent",
    "chebyshev": "no event here says that a quantity is far from a fixed number",
    "mcdiarmid": "no event here says that a function of independent draws is far from its mean; name a "
    "step that bounds how much one draw can change it",
    "hoeffding_lemma": "no mean here is that of the exponential of a bounded quantity",
    "symmetry": "no trade of like samples or examples, and no flip of signs, turns one side into the other",
    "conditioning": "the two sides were not shown to be the same means, taken in another order",
    "inclusion": "the one event was not shown to imply the other",
    "union_bound": "the union bound says only that Pr[A or B] <= Pr[A] + Pr[B], and so for a finite class",
    "complement": "the one event was not shown to be just the negation of the other",
    "induction": "it has no natural number for the induction to run over",
}


def obstacle(goal: Term, premises: Premises) -> Advice | None:
    """A likely cause of the failure."""
    if (found := fallacy(goal, premises)) is not None:
        return found
    trained = is_trained_on_its_sample(conj(*(eq(chance, chance) for chance in probabilities(goal))))
    for lemma in premises.lemmas:
        if not lemma.fitted and lemma.required is not None and not lemma.family:
            return _of_lemma(lemma, goal, premises)
    stated = [
        *(fact.formula for fact in premises.facts),
        *(lemma.proved.theorem.formula for lemma in premises.lemmas),
    ]
    if trained and stated and not premises.rules and not any(LEARNER in formula.free for formula in stated):
        return CHOSEN_AFTER.format(rule="A bound that is proved for each h", name="erm"), FOR_ALL.format(
            name="erm"
        )
    for lemma in sorted(
        premises.lemmas, key=lambda lemma: (bool(lemma.family), bool(lemma.fitted) != bool(lemma.family))
    ):
        return _of_lemma(lemma, goal, premises)
    over_class = any(H in chance.free for chance in probabilities(goal))
    is_finite = any(fact.formula == op("finite", H) for fact in premises.frame.facts)
    is_countable = any(fact.formula == COUNTABLE(H) for fact in premises.frame.facts)
    if "union_bound" in premises.rules and over_class and not is_finite and not is_countable:
        return "the union bound over H needs a finite class, or a countable one", "Write `given finite H`."
    for rule in premises.rules:
        if fits := [fit for fit in premises.fits if fit.rule == rule]:
            return _of_fits(fits, goal, premises)
    return next(((says, None) for rule, says in _MISMATCHES.items() if rule in premises.rules), None)


def _of_lemma(lemma: Lemma, goal: Term, premises: Premises) -> Advice:
    if lemma.family:
        if lemma.fitted:
            return _too_weak(lemma.family, lemma.fitted[0], goal), None
        return (
            f"no form of {lemma.family} was found to fit its sums",
            "Give that inequality a step of its own.",
        )
    own = {
        v.name
        for part in lemma.statement.parts
        if not is_given(part)
        for v in part.free
        if v not in SETTING_VARIABLES
    }
    unset = min(own.difference(variable.name for variable in lemma.values), default=None)
    setting = unset and f"Set its variables, as in `by {lemma.name}({unset} = …)`."
    if lemma.fitted:
        return _too_weak(lemma.name, lemma.fitted[0], goal), setting
    if (required := lemma.required) is None:
        part = max(lemma.unmatched, key=lambda term: term.size, default=lemma.statement.conclusion)
        return f"nothing in it has the form of {to_text(part)} in {lemma.name}", setting
    if not is_given(required) or is_numeric(required):
        return _open_condition(lemma.name, required, premises)
    if TARGET in required.free or required == TARGET_LABELS:
        return f"{lemma.name} needs `given realizable`, which is not known here", None
    needed = "`given finite H`" if required in (*conjuncts(IS_BEST), op("finite", H)) else "`given H`"
    return f"{lemma.name} needs {needed}, which is not known here", None


def _of_fits(fits: list[Fit], goal: Term, premises: Premises) -> Advice:
    title, facts = TITLES[fits[0].rule], with_facts(premises.frame.facts, premises.facts)
    needs = {}
    for fit in dict.fromkeys(fits):
        unchecked = (part for part in conjuncts(fit.conditions) if solve(part, facts, quick=True) is None)
        needs[fit.gives] = next(unchecked, None) if fit.needs is None else fit.needs
    given = [formula for formula, condition in needs.items() if condition is None]
    if not given:
        return _open_condition(
            title, next(condition for condition in needs.values() if condition is not None), premises
        )
    both = fits[0].rule == "hoeffding" and len(given) > 1
    return _too_weak(title, given[0], goal) + ". Both sides together cost twice that" * both, None


def _too_weak(name: str, gives: Term, goal: Term) -> str:
    if is_comparison(gives) and is_comparison(goal) and gives.args[1] == goal.args[1] and gives != goal:
        return f"{name} gives this bound for {to_text(gives.args[0])}, which is not the left side here"
    if is_comparison(gives) and is_comparison(goal) and gives.args[0] == goal.args[0]:
        return f"{name} gives the bound {to_text(gives.args[1])} here, which was not shown to be good enough"
    return f"{name} gives {to_text(gives)} here, from which it was not shown to follow"


def _open_condition(name: str, condition: Term, premises: Premises) -> Advice:
    """It is worth assuming only if it can fail as things stand."""
    text, context = condition_text(condition), premises.frame.context
    cause = f"{name} needs {text}, which is not known here"
    if is_op(condition, "bounded", "integrable"):
        return cause, "Assume a lower and an upper bound for it."
    if not find_refutation(Statement(context, condition), "quick", to_show=False):
        return cause, "Prove that in a `have`, and name it after `by`."
    can_hold = find_refutation(Statement(context, op("not", condition)), "quick", to_show=False)
    return cause, "Assume that, if it is meant." if can_hold else None


def condition_text(condition: Term) -> str:
    """A side condition in the user's words, where the kernel's own speak of outcomes."""
    match condition:
        case Op("integrable", args):
            return f"{_inside(op('mean', *args))} to have a mean"
        case Op("bounded", args):
            return f"{_inside(op('mean', *args))} to be bounded"
        case Op("forall", (Lam(_, Op("implies", (Op("carrier", (distribution, _)), _))) as predicate,)):
            if not distribution.loose:
                event = Lam(
                    predicate.parameter,
                    predicate.body.children[1],
                    "S" if is_op(distribution, "iid") else "z",
                )
                every = "sample" if is_op(distribution, "iid") else "example"
                return f"{_inside(op('prob', distribution, event))} on every {every}"
    return to_text(condition)


def _inside(term: Term) -> str:
    """What stands in the brackets of `Pr[…]` or `E[u: …]`, after the names."""
    text = to_text(term)
    inner = text[text.find("[") + 1 : text.rfind("]")]
    return inner if is_op(term.children[0], "iid") else inner.partition(": ")[2]


def what_was_tried(statement: Statement) -> str:
    goal, own = statement.conclusion, [part for part in statement.parts if not is_given(part)]
    ways = {
        "algebra and calculus": True,
        "instances of the general assumptions": bool(uses(["forall"], *own[:-1])),
        "comparing sums and means term by term": bool(uses(("sum", "mean"), goal, under_binders=True)),
        "induction": invites_induction(goal, assuming((), *statement.assumptions)),
        "round numbers and powers for `exists`": is_numeric(goal)
        and bool(uses(["exists"], goal, under_binders=True)),
        "the standard facts about classes": any(measure.args[0].free for measure in on_classes(*own)),
    }
    tried = f"Tried for a proof: {'; '.join(way for way, applies in ways.items() if applies)}."
    return f"{tried} {where_was_looked(statement)}"


def where_was_looked(statement: Statement) -> str:
    places = "round, extreme and nearly failing numbers"
    if has_matrices(statement.failure):
        places = "matrices of small whole numbers"
    elif not is_numeric(statement.failure):
        places = "short sequences, simple formulas for functions, and worlds of a few points"
    return f"Tried for a counterexample: {places}."
