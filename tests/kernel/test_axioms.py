"""The instances of axioms, and every closed axiom in random finite worlds."""

from fractions import Fraction
from operator import and_
from random import Random

import pytest
from flint import ctx, fmpq

from workbench.kernel.axiom import Axiom
from workbench.kernel.axioms import logic, probability, real, sampling, sums
from workbench.kernel.build import TRUE, conj, disj, eq, forall, ge, gt, implies, le, listed_set, lt, negate
from workbench.kernel.evaluate import Evaluator
from workbench.kernel.registry import RULES
from workbench.kernel.sorts import BOOL, REAL, KernelError, Type, distribution_type, function_type, set_type
from workbench.kernel.terms import Bound, Lam, Num, Op, Var, lam, op, rebuild, replace, subterms
from workbench.kernel.worlds import Distribution, Table, World

AXIOMS = {name: axiom for name, axiom in RULES.items() if isinstance(axiom, Axiom)}
NUMBERS = [Fraction(n) for n in ("-2", "-1", "-1/2", "0", "1/3", "1/2", "1", "3/2", "2", "3")]
X, Y = Type("X"), Type("Y")
a, b, m = Var("a"), Var("b"), Var("m")


class Dice(Random):
    """Arguments of any type, and the world that holds the values of their variables."""

    def __init__(self, seed):
        super().__init__(seed)
        self.points, self.values = self.randint(1, 3), {}
        # Many guards ask that all values of a function are small, or whole, or not negative.
        self.outputs = self.choice((NUMBERS, NUMBERS, NUMBERS[3:7], [0, 1, 2]))

    def value(self, kind):
        if kind == REAL:
            return fmpq(*self.choice(self.outputs).as_integer_ratio())
        if kind == BOOL:
            return self.random() < 0.6
        if kind.is_variable:
            return self.randrange(self.points)
        if kind.name == "Fun":
            return Table(tuple(self.value(kind.args[1]) for _ in range(self.points)))
        weights = {
            x: self.randint(1, 4) for x in self.sample(range(self.points), self.randint(1, self.points))
        }
        return Distribution(tuple((x, fmpq(w, sum(weights.values()))) for x, w in weights.items()))

    def term(self, kind):
        if kind == REAL:
            return Num(self.choice(NUMBERS))
        if kind == set_type(set_type(X)):
            return listed_set(set_type(X), [self.term(set_type(X)) for _ in range(self.randint(1, 6))])
        if kind.name == "Fun" and not kind.args[0].is_variable:
            x = Var("x", kind.args[0])
            test = le(x, self.term(REAL)) if x.type == REAL else self.term(set_type(x(1).type))(x(1))
            return lam(x, op("ite", test, self.term(kind.args[1]), self.term(kind.args[1])))
        variable = Var(f"v{len(self.values)}", kind)
        self.values[variable] = self.value(kind)
        return expanded(variable)

    def argument(self, pattern):
        if isinstance(pattern, Op):
            return op(pattern.name, *map(self.argument, pattern.args))
        return self.term(pattern.type) if isinstance(pattern, Var) else pattern


class WithClasses(Evaluator):
    """The words about classes, by counting the different traces on each set of points."""

    def _operate(self, name, args, stack):
        if name not in ("shatters", "labelings", "vc", "vc_finite", "growth"):
            return super()._operate(name, args, stack)
        family, last = self.value(args[0], stack), self.value(args[-1], stack)
        sets = self.world.elements(set_type(X))
        members = [h.outputs for h in sets if self.apply(family, h)]
        counts = {t: len({tuple(map(and_, h, t.outputs)) for h in members}) for t in sets}
        shattered = [t for t, count in counts.items() if count == 2 ** sum(t.outputs)]
        return {
            "shatters": lambda: last in shattered,
            "labelings": lambda: fmpq(counts[last]),
            "vc": lambda: fmpq(max(sum(t.outputs) for t in shattered)),
            "vc_finite": lambda: True,
            "growth": lambda: fmpq(max(count for t, count in counts.items() if sum(t.outputs) <= last)),
        }[name]()


def expanded(term):
    if term.type.name != "Fun":
        return term
    x = Var(f"x{term.size}", term.type.args[0])
    return lam(x, expanded(term(x)))


def decidable(term):
    """Balls never show an equality, no world lists all numbers, and in a finite one all is measurable."""
    match term:
        case Op("forall" | "exists" as name, (predicate,)) if predicate.parameter == REAL:
            return (conj if name == "forall" else disj)(*(decidable(predicate(x)) for x in NUMBERS))
        case Op("eq", (left, right)) if left.type == REAL:
            return lt(op("abs", decidable(left) - decidable(right)), Fraction(1, 10**20))
        case Op("measurable"):
            return TRUE
    return rebuild(term, tuple(map(decidable, term.children)))


def conclusions(formula, guard=TRUE):
    """Each thing that the formula concludes, after the guards that it stands behind."""
    match formula:
        case Op("implies", (condition, consequence)):
            return conclusions(consequence, conj(guard, condition))
        case Op("and", parts):
            return [pair for part in parts for pair in conclusions(part, guard)]
    return [(guard, formula)]


def fault(axiom):
    """An axiom must never be false, and each of its conclusions must be seen true where its guards are."""
    for patterns, body in axiom.cases:
        parts = [decidable(part) for pair in conclusions(body) for part in pair]
        unseen = set(range(0, len(parts), 2))
        for trial in range(1000):
            dice = Dice(trial)
            arguments = list(map(dice.argument, patterns))
            values = dict(
                pair for p, given in zip(patterns, arguments, strict=True) for pair in paired(p, given)
            )
            instance = axiom(*arguments).formula
            if instance != replace(body, values):
                return "a wrong instance"
            with ctx.workprec(128):
                truth = WithClasses(World(dice.values, dice.points, ordered=True)).truth
                for k in range(0, len(parts), 2):
                    if truth(replace(parts[k], values)):
                        holds = truth(replace(parts[k + 1], values))
                        if holds is False:
                            return "false"
                        unseen -= {k} if holds else set()
            if trial >= 60 and not unseen:
                break
        else:
            return "never seen true"
    return None


def paired(pattern, argument):
    if isinstance(pattern, Op):
        return [pair for parts in zip(pattern.args, argument.args, strict=True) for pair in paired(*parts)]
    return [(pattern, argument)] if isinstance(pattern, Var) else []


@pytest.mark.parametrize("name", AXIOMS)
def test_the_axiom_is_closed_and_holds_in_random_worlds(name):
    formula = AXIOMS[name].formula
    assert not formula.free and not formula.loose
    assert fault(AXIOMS[name]) is None


def without_last_guard(body):
    return implies(conj(*body.args[0].args[:-1]), body.args[1])


def with_strict_bound(body):
    return implies(body.args[0], lt(*body.args[1].args))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("half_power", lambda body: replace(body, {Num(2): Num(3)})),
        ("integer_gap", without_last_guard),
        ("single_term", with_strict_bound),
        ("only_term", without_last_guard),
        ("paired_terms", without_last_guard),
        ("markov", with_strict_bound),
        ("hoeffding", without_last_guard),
        ("quantile", without_last_guard),
        ("independence", lambda body: replace(body, {body.args[1].args[1]: body.args[1].args[1].args[0]})),
    ],
)
def test_a_planted_false_axiom_is_found(name, change, monkeypatch):
    patterns, body = AXIOMS[name].cases[0]
    monkeypatch.setattr(AXIOMS[name], "cases", ((patterns, change(body)),))
    assert fault(AXIOMS[name]) == "false"


def test_an_instance_records_its_name_and_arguments():
    theorem = real.log_of_exp(b + 1)
    assert theorem.formula == eq(op("log", op("exp", b + 1)), b + 1)
    assert (theorem.rests_on, theorem.origin) == ({"log_of_exp"}, ("log_of_exp", (b + 1,)))


def test_variables_and_types_are_set_all_at_once():
    assert real.power_of_positive(b, a).formula == implies(gt(b, 0), eq(b**a, op("exp", a * op("log", b))))
    g, h, y = Var("h", function_type(Y, X)), Var("g", function_type(Y, X)), Var("y", Y)
    assert logic.extensionality(g, h).formula == eq(eq(g, h), forall(y, eq(g(y), h(y))))


def test_an_argument_that_names_the_sample_is_not_captured():
    sample, x = Var("z", function_type(REAL, X)), Var("x", X)
    law = sampling.independence(Var("D", distribution_type(X)), m, lam(x, eq(x, sample(1)))).formula
    assert sample in law.args[1].args[0].free


def test_a_function_keeps_the_name_of_its_variable():
    summand = lam(Var("j"), Var("j") ** 2)
    law = sums.last_term(a, b, summand).formula
    totals = [part for part in subterms(law) if isinstance(part, Op) and part.name == "sum"]
    assert len(totals) == 2 and all(total.args[1] is summand for total in totals)


def test_a_bound_name_gives_way_to_that_of_an_argument():
    sample = Var("x", function_type(REAL, X))
    law = sampling.sample_carrier(Var("D", distribution_type(X)), m, sample).formula
    assert law.args[1].args[1].args[0].hint == "x'"


ON_LINE, POSITIVE = Var("D", distribution_type(REAL)), lam(a, ge(a, 0))


@pytest.mark.parametrize(
    ("axiom", "arguments"),
    [
        (real.exp_positive, ()),
        (real.exp_positive, (a, b)),
        (real.exp_positive, (TRUE,)),
        (real.exp_positive, (0.5,)),
        (real.exp_positive, (Bound(0, REAL),)),
        (real.rounding, (op("floor", Bound(0, REAL)),)),
        (probability.complement, (ON_LINE, Lam(REAL, Bound(1, BOOL), "x"))),
        (probability.complement, (ON_LINE, Var("A", set_type(REAL)))),
        (probability.complement, (Var("D", distribution_type(X)), POSITIVE)),
        (probability.certainty, (ON_LINE, POSITIVE, 1)),
    ],
)
def test_arguments_that_do_not_fit_are_refused(axiom, arguments):
    with pytest.raises(KernelError):
        axiom(*arguments)


def test_only_the_kernel_states_an_axiom():
    with pytest.raises(KernelError, match="outside the kernel"):
        Axiom("absurd", [], negate(TRUE))
    assert "absurd" not in RULES


def test_an_axiom_has_no_variable_of_its_own_and_no_name_of_another(monkeypatch):
    with pytest.raises(KernelError, match="no argument sets"):
        Axiom("open", [a], le(a, b))
    monkeypatch.setitem(globals(), "__name__", real.__name__)
    with pytest.raises(KernelError, match="two rules"):
        Axiom("exp_positive", [a], le(a, a))
