"""What the oracle makes of a verdict: it agrees, it has no opinion, or it names a fault."""

import math
from contextlib import suppress
from fractions import Fraction

from .arithmetic import Undefined, ends
from .meaning import Meaning, OutOfSteps
from .syntax import RELATIONS, NoOpinion, names, parts, read, read_claim
from .worlds import random_world, reported_world

AGREES, NO_OPINION = "agrees", "no opinion"
POINTS, REPAIRS, STEPS, STEPS_FOR_ONE_POINT = 60, 12, 8000, 150_000
EDGES = "0 0 0 1 1 1 -1 -1 2 2 1/2 1/2 -1/2 3 -2 -3 4 5 1/3 2/3 1/4 3/2 1/10 9/10 1/1000 999/1000 10 100 -40"
NUMBERS = [Fraction(text) for text in EDGES.split()]
SAMPLE_SIZES = [Fraction(m) for m in (1, 1, 1, 2, 2, 3, 4, 7)]


def free_names(claim):
    trees = (*claim.assumptions, claim.conclusion)
    bound = {part[1][1] for tree in trees for part in parts(tree) if part[0] in ("forall", "exists", "sum")}
    return [name for name in names(*trees) if name not in bound]


def hypotheses(claim):
    return [tree[1][1] for tree in claim.assumptions if tree[0] == "in" and tree[2] == ("H",)]


def random_setting(claim, rng):
    world = random_world(rng, "realizable" in claim.given)
    least = [h for h, risk in enumerate(world.risks) if risk == min(world.risks)]
    values = {"#world": world, "m": rng.choice(SAMPLE_SIZES), "best": rng.choice(least), "erm": None}
    if "realizable" in claim.given:
        values["f"] = rng.choice(least)
    return values | {name: rng.randrange(len(world.losses)) for name in hypotheses(claim)}


def repaired(claim, assumption, values, meaning, rng):
    """Move one variable of a false assumption: to its boundary, or anywhere."""
    setting = random_setting(claim, rng) if claim.given else {}
    if assumption[0] in RELATIONS and assumption[1][0] == "name" and rng.random() < 0.6:
        name, limit = assumption[1][1], meaning.value(assumption[2], values)
        if name not in setting or (name == "m" and 1 <= ends(limit)[1] <= 30):
            whole = Fraction(math.ceil(ends(limit)[1]))
            near = [whole] if name in setting else [whole, whole + 1, limit, ends(limit)[1] / 2]
            return values | {name: rng.choice(near)}
    movable = [name for name in names(assumption) if name in values and name not in setting]
    if not movable or (setting and rng.random() < 0.3):
        return values | setting
    return values | {rng.choice(movable): rng.choice(NUMBERS)}


def truth_at_some_point(claim, values, meaning, rng):
    """Changes `values` until the assumptions hold."""
    for _ in range(REPAIRS):
        failing = next((tree for tree in claim.assumptions if not meaning.value(tree, values)), None)
        if failing is None:
            return meaning.value(claim.conclusion, values)
        values.update(repaired(claim, failing, values, meaning, rng))
    raise NoOpinion


def judge_proved(text, rng, total=False):
    """It agrees if the claim is true at some point that meets its assumptions, and fails at none."""
    opinion = NO_OPINION
    with suppress(NoOpinion, OutOfSteps):
        claim = read_claim(text)
        variables = free_names(claim)
        is_closed = not variables and not claim.given
        meaning = Meaning(STEPS_FOR_ONE_POINT if is_closed else STEPS)
        for _ in range(1 if is_closed else POINTS):
            values = {name: rng.choice(NUMBERS) for name in variables}
            values |= random_setting(claim, rng) if claim.given else {}
            meaning.outside = rng.choice(NUMBERS) if total else None
            try:
                if not truth_at_some_point(claim, values, meaning, rng):
                    return f"proved, but false at {values}"
                opinion = AGREES
            except Undefined:
                return f"proved, but undefined at {values}"
            except NoOpinion:
                continue
    return opinion


def judge_refuted(text, reported, table, explanation):
    """From the counterexample as it is printed: its values, its table and its sentences."""
    try:
        claim = read_claim(text)
        numbers = {name: Meaning(STEPS).value(read(x)[0], {}) for name, x in reported if name != "|H|"}
        values = {
            name: numbers[stem] for name in free_names(claim) if (stem := name.split("#")[0]) in numbers
        }
        if claim.given:
            world, roles = reported_world(table, explanation)
            least = min(world.risks)
            values |= dict.fromkeys(hypotheses(claim) if not table else (), 0)
            values |= {"best": world.risks.index(least), "#world": world, "m": numbers.get("m", Fraction(1))}
            values |= ({"f": values["best"]} if "realizable" in claim.given else {}) | roles
            if not table and dict(reported).get("|H|", "1") != "1":
                return NO_OPINION
            if not fits_the_setting(claim, values):
                return "refuted, but in a world outside the setting"
        meaning = Meaning(STEPS_FOR_ONE_POINT, witnesses=numbers.values())
        if not all(meaning.value(tree, values) for tree in claim.assumptions):
            return "refuted, but an assumption fails at the counterexample"
        return (
            "refuted, but true at the counterexample" if meaning.value(claim.conclusion, values) else AGREES
        )
    except Undefined:
        return "refuted, but undefined at the counterexample"
    except (NoOpinion, OutOfSteps):
        return NO_OPINION


def fits_the_setting(claim, values):
    world, m = values["#world"], values["m"]
    return (
        sum(world.probabilities) == 1
        and min(world.probabilities) >= 0
        and m >= 1
        and m.denominator == 1
        and world.risks[values["best"]] == min(world.risks)
        and ("realizable" not in claim.given or world.risks[values["f"]] == 0)
    )
