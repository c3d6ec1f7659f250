"""Certificates made of random public inferences, with type variables that are set along the way."""

from contextlib import suppress

from workbench.certificates.encoding import Encoder
from workbench.certificates.reading import Certificate, Heading
from workbench.certificates.replay import Replay
from workbench.kernel import theorem
from workbench.kernel.axioms import logic
from workbench.kernel.build import conj, disj, eq, exists, forall, implies, negate
from workbench.kernel.oracles.classes import FormulaClass, class_term
from workbench.kernel.oracles.meaning import class_members
from workbench.kernel.smt import conclude
from workbench.kernel.sorts import BOOL, REAL, KernelError, Type, pair_type, set_type
from workbench.kernel.statement import Statement
from workbench.kernel.terms import Def, Num, Var
from workbench.kernel.verdict import accept

A, B = Type("A"), Type("B")
TYPES = (A, B, BOOL, REAL, pair_type(BOOL, BOOL))
X = Var("x")


def formula(rng, names=(), depth=3):
    """Equality and quantifiers alone, so that its truth turns on the sizes of the types."""
    pairs = [(a, b) for a in names for b in names if a is not b and a.type == b.type]
    if pairs and (depth <= 0 or rng.random() < 0.3):
        return eq(*rng.choice(pairs))
    if not pairs or rng.random() < 0.3:
        name = Var(
            f"u{len(names)}", names[-1].type if names and rng.random() < 0.8 else rng.choice(TYPES[:3])
        )
        return rng.choice((forall, exists))(name, formula(rng, (*names, name), depth - 1))
    if rng.random() < 0.3:
        return negate(formula(rng, names, depth - 1))
    return rng.choice((conj, disj, implies))(formula(rng, names, depth - 1), formula(rng, names, depth - 1))


def start(rng):
    """A theorem about a sentence, which may lie in a definition or in the formula of a class."""
    sentence = formula(rng)
    if rng.random() < 0.5:
        sentence = Def("d", sentence)
    kind = rng.choice(TYPES[:3])
    match rng.randrange(6):
        case 0 | 1:
            body = rng.choice((conj, disj))(eq(X, rng.choice((Var("a"), Num(0)))), sentence)
            return class_members(class_term(FormulaClass("C", (X,), body)), Var("h", set_type(REAL)))
        case 2:
            return logic.definition(sentence)
        case 3:
            return logic.instance(sentence, Var("p", kind))
        case 4:
            return logic.extensionality(Var("f", set_type(kind)), Var("g", set_type(kind)))
    return theorem.assume(formula(rng, (Var("p", kind), Var("q", kind))))


def infer(rng, known):
    one, other = rng.choice(known), rng.choice(known)
    free = sorted(one.formula.free, key=repr) or [X]
    match rng.randrange(9):
        case 0 | 1 | 2:
            return theorem.instantiate(one, {}, {rng.choice((A, B)): rng.choice(TYPES)})
        case 3:
            return theorem.instantiate(one, {rng.choice(free): rng.choice(free)})
        case 4:
            return theorem.generalize(one, rng.choice(free))
        case 5:
            return theorem.discharge(one, *sorted(one.hypotheses, key=repr))
        case 6:
            return theorem.conjoin(one, other)
        case 7:
            return theorem.cut(one, other)
    return conclude(rng.choice((other.formula, *other.formula.children, formula(rng))), [one, other])


def derived(rng):
    """The statement that a random certificate establishes, as the certificate's own nodes."""
    known = []
    while len(known) < 8:
        with suppress(KernelError):
            found = infer(rng, known) if len(known) > 2 else start(rng)
            known += [] if found is None else [found]
    closed = theorem.conjoin(*(theorem.discharge(one, *sorted(one.hypotheses, key=repr)) for one in known))
    proved = accept(statement := Statement((), closed.formula), closed, [])
    encoder = Encoder({})
    evidence = {"statement": encoder.add(statement), "proof": encoder.add(proved.theorem)}
    replayed = Replay(Certificate(Heading("case"), evidence, [*map(list, encoder.nodes)]), {})
    encoder = Encoder({})
    roots = [encoder.add(part) for part in replayed.verdict.statement.conclusion.children]
    return encoder.nodes, roots
