"""What the oracle makes of a verdict: it agrees, it has no opinion, or it names a fault."""

from contextlib import suppress

from .claims import read_claim
from .kinds import NUMBERS
from .limits import NoOpinion, OutOfSteps, Undefined, all_of, maybe
from .meaning import Meaning
from .printed import (
    has_setting,
    is_distribution,
    printed_laws,
    printed_numbers,
    printed_vectors,
    printed_worlds,
)
from .worlds import Worlds

AGREES, NO_OPINION = "agrees", "no opinion"
POINTS, STEPS, STEPS_FOR_ONE_POINT = 60, 8000, 150_000


def search(statement, rng, total=False, effort=1):
    """(What is found, where): "false", "undefined", "true" if it is only ever seen true, or None."""
    meaning = Meaning(0, statement.sees_order, may_choose=True)
    worlds, found = Worlds(statement, meaning), None
    is_closed = not worlds.sources
    left = (STEPS_FOR_ONE_POINT if is_closed else STEPS) * effort
    for _ in range(1 if is_closed else int(POINTS * effort)):
        # One large world must not use up the steps of all.
        meaning.steps = allowed = left if is_closed else min(left, STEPS // 2)
        meaning.outside = rng.choice(NUMBERS) if total else None
        try:
            values = worlds.random(rng)
            if not meaning.value(statement.conclusion, values):
                return "false", values
            found = "true"
        except Undefined:
            return "undefined", values
        except (NoOpinion, OutOfSteps):
            pass
        if (left := left - allowed + meaning.steps) <= 0:
            break
    return found, None


def judge_proved(text, rng, total=False):
    """It agrees if the claim is true in some world, and neither it nor a step of its proof fails in one."""
    if (statements := maybe(read_claim, text)) is None:
        return NO_OPINION
    found, values = search(statements[0], rng, total)
    if values is not None:
        return f"proved, but {found} at {values}"
    for place, step in enumerate(statements[1:], 1):
        failure, values = search(step, rng, effort=1 / 3)
        if failure == "false":
            return f"proved, but step {place} is false at {values}"
    return AGREES if found else NO_OPINION


def _at_the_counterexample(statement, values, numbers):
    meaning = Meaning(STEPS_FOR_ONE_POINT, statement.sees_order, witnesses=numbers.values())
    try:
        if not all_of(lambda tree: meaning.value(tree, values), statement.assumptions):
            return "refuted, but an assumption fails at the counterexample"
        return (
            "refuted, but true at the counterexample"
            if meaning.value(statement.conclusion, values)
            else AGREES
        )
    except Undefined:
        return "refuted, but undefined at the counterexample"


def is_true_everywhere(statement):
    """Only where all worlds can be listed."""
    meaning = Meaning(STEPS * 4, statement.sees_order)
    with suppress(NoOpinion, OutOfSteps, Undefined):
        return all(
            meaning.value(statement.conclusion, values) for values in Worlds(statement, meaning).every()
        )
    return False


def judge_refuted(text, reported, table, explanation, rng):
    """By the counterexample as it is printed. Where that is not understood, by the oracle's own worlds."""
    if (statements := maybe(read_claim, text)) is None:
        return NO_OPINION
    if has_setting(table) and not is_distribution(table):
        return "refuted, but in a world outside the setting"
    with suppress(NoOpinion, OutOfSteps):
        numbers = printed_numbers(reported)
        worlds = printed_worlds(statements[0], numbers, table, explanation)
        others = printed_vectors(statements[0], reported) | printed_laws(statements[0], table)
        opinions = [_at_the_counterexample(statements[0], values | others, numbers) for values in worlds]
        return AGREES if AGREES in opinions else opinions[0]
    if is_true_everywhere(statements[0]):
        return "refuted, but true in every world"
    return AGREES if search(statements[0], rng)[0] == "false" else NO_OPINION
