"""The classic mistakes with random variables, each with its own explanation."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel.build import open_function, spine, variables
from ..kernel.sorts import REAL
from ..kernel.terms import Def, Op, Term, Var, subterms
from ..language.model.kinds import is_class, is_kind
from ..language.model.randomness import LAW_MARK
from ..language.model.setting import LEARNER, LOSS, TRAINING_ERROR
from ..language.printing.plain_text import to_text
from ..search.frames import Premises
from ..search.shapes import is_op, uses

Advice = tuple[str, str | None]  # a cause, and a remedy

TITLES = {
    "hoeffding": "Hoeffding's inequality",
    "mcdiarmid": "McDiarmid's inequality",
    "independence": "The product rule",
    "markov": "Markov's inequality",
    "chebyshev": "Chebyshev's inequality",
    "hoeffding_lemma": "Hoeffding's lemma",
    "conditioning": "Taking the means in another order",
    "symmetry": "Trading places",
    "union_bound": "A union bound over infinitely many events",
    "induction": "The induction",
}
CHOSEN_AFTER = (
    "{rule} holds only for a hypothesis that is fixed before the sample is drawn. {name} is picked by "
    "looking at the sample, so its training error is biased and is not an average of independent terms"
)
FOR_ALL = "Bound the event for every h in H at once (inclusion, then union_bound); that covers {name} too."


def fallacy(goal: Term, premises: Premises) -> Advice | None:
    return next(_fallacies(goal, premises), None)


def _fallacies(goal: Term, premises: Premises) -> Iterator[Advice]:
    named = [TITLES[rule] for rule in ("hoeffding", "mcdiarmid", "independence") if rule in premises.rules]
    for names in _dependent(goal) if named else ():
        cause = f"{named[0]} needs independence, and nothing says that {names} are independent"
        yield cause, "Write `random independent` or `random iid`, if that is meant."
    fixed = [TITLES[rule] for rule in ("hoeffding", "independence") if rule in premises.rules]
    errors = list(_training_errors(goal))
    for name in dict.fromkeys(name for name, is_own in errors if is_own and fixed):
        if (name, False) in errors:
            cause = (
                f"the sample that {name} was trained on cannot validate it. {name} was chosen to look good "
                "there, so that error is biased; only the error on the other sample is an average of "
                "independent terms"
            )
            yield cause, f"Compare the error on the other sample with the risk of {name}."
        yield CHOSEN_AFTER.format(rule=fixed[0], name=name), FOR_ALL.format(name=name)
    for fit in premises.fits:
        if fit.needs is not None and uses(["measurable"], fit.needs, under_binders=True):
            yield (
                f"{TITLES[fit.rule]} holds only for a measurable quantity",
                _to_be_measurable(fit.gives, premises),
            )
    needs = [fit.needs for fit in premises.fits if fit.rule == "markov"]
    signs = [one for one in needs if one is not None and is_op(one, "forall")]
    is_of_one_example = any(one.children[0].type.args[0].name == "Pair" for one in signs)
    if signs and len(signs) == len(needs) and not is_of_one_example:  # there the open condition says it
        quantity = to_text(_never_negative(signs[0]))
        cause = f"Markov's inequality holds only for a quantity that is never negative, and {quantity} may be"
        yield cause, "Apply it to an absolute value, a square or an exponential."


def _dependent(goal: Term) -> Iterator[str]:
    for law in (part.args[0] for part in uses(("prob", "mean"), goal, under_binders=True)):
        if isinstance(law, Var) and law.name.startswith(LAW_MARK) and law.type.args[0] != REAL:
            names = law.name.removeprefix(LAW_MARK).split(",")
            yield " and ".join(names) if names[1:] else f"the members of {names[0]}"


def _training_errors(goal: Term) -> Iterator[tuple[str, bool]]:
    """Each learner whose error is measured, and whether that is on the sample that it has seen."""
    for part in subterms(goal):
        head, arguments = spine(part)
        if isinstance(head, Def) and head.name == TRAINING_ERROR.name and part.type == REAL:
            sample, (learner, seen) = arguments[-2], spine(arguments[-1])
            if isinstance(learner, Var) and is_kind("learners", learner.type):
                yield learner.name if learner.name == LEARNER.name else f"{learner.name}(S)", sample in seen


def is_trained_on_its_sample(goal: Term) -> bool:
    return (LEARNER.name, True) in _training_errors(goal)


def _never_negative(condition: Term) -> Term:
    while is_op(condition, "forall"):
        condition = open_function(condition.args[0])[1].children[1]
    return condition.children[0]


def _to_be_measurable(mean: Term, premises: Premises) -> str | None:
    """The word to add, for the first thing in the mean of which no assumption says it."""
    said = {v for one in premises.frame.context if _says_measurable(one) for v in one.free}
    for variable in (v for v in variables([mean]) if v.type.name == "Fun" and v not in said):
        if is_class(variable.type):
            return (
                "Write `given measurable H`."
                if variable.name == "H"
                else f"Assume `measurable({variable.name})`."
            )
        if variable.name == LEARNER.name:
            return (
                "`erm` need not be measurable. State the claim for a learner A, and assume `measurable(A)`."
            )
        is_sample = is_kind("samples", variable.type) or variable.name.startswith(LAW_MARK)
        if variable.name != LOSS.name and not is_sample:
            return f"Assume `measurable({variable.name})`."
    return None


def _says_measurable(formula: Term) -> bool:
    return any(isinstance(part, Op | Def) and part.name == "measurable" for part in subterms(formula))
