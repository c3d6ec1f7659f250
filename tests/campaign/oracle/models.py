"""Formulas of pure equality, given as a certificate's nodes, in models where every type is small.

Nothing here is arithmetic, so any three things may play the numbers.
"""

from itertools import product

from .judge import AGREES, NO_OPINION

NUMBERS = (0, 1, 2)
MOST_CASES = 3000


def _decoded(nodes):
    values = []
    for kind, *parts in nodes:
        parts = [values[part] if type(part) is int else part for part in parts]
        values.append(
            int(parts[0]) if kind == "Integer" else tuple(parts) if kind == "Tuple" else (kind, *parts)
        )
    return values


def _variables(term):
    if term[:1] == ("Var",):
        return {term}
    if term[:1] in (("Lit",), ("Def",), ("Type",)):
        return set()
    return set().union(*(_variables(part) for part in term if isinstance(part, tuple)))


class Model:
    def __init__(self, sizes):
        self.sizes = sizes

    def things(self, kind):
        match kind[1:]:
            case "Bool", _:
                return [False, True]
            case "Real", _:
                return list(NUMBERS)
            case "Pair", (first, second):
                return list(product(self.things(first), self.things(second)))
            case "Fun", (source, target):
                points = self.things(source)
                rows = product(self.things(target), repeat=len(points))
                return [frozenset(zip(points, row, strict=True)) for row in rows]
        return list(range(self.sizes[kind[1]]))

    def value(self, term, names, stack=()):
        match term:
            case ("Var", *_):
                return names[term]
            case ("Bound", index, _):
                return stack[index]
            case ("Num", ("Fraction", number, 1)):
                return number
            case ("Def", _, body):
                return self.value(body, {})
            case ("Lam", kind, body, _):
                return frozenset((x, self.value(body, names, (x, *stack))) for x in self.things(kind))
            case ("App", function, argument):
                return dict(self.value(function, names, stack))[self.value(argument, names, stack)]
            case ("Lit", ("FormulaClass", _, (x,), body, (), ()), ("Type", "Fun", (kind, _))):
                members = {
                    frozenset((u, self.value(body, chosen | {x: u})) for u in NUMBERS)
                    for chosen in self.assignments(_variables(body) - {x})
                }
                return frozenset((h, h in members) for h in self.things(kind))
        _, name, arguments = term
        values = [self.value(argument, names, stack) for argument in arguments]
        if name in ("forall", "exists"):
            values = [holds for _, holds in values[0]]
        return {
            "forall": all,
            "and": all,
            "exists": any,
            "or": any,
            "not": lambda v: not v[0],
            "implies": lambda v: not v[0] or v[1],
            "eq": lambda v: v[0] == v[1],
        }[name](values)

    def assignments(self, variables):
        variables = sorted(variables, key=repr)
        rows = product(*(self.things(variable[2]) for variable in variables))
        return [dict(zip(variables, row, strict=True)) for row in rows]


def judge_theorems(nodes, roots):
    """Each must hold whatever the sizes of the type variables are."""
    values, opinion = _decoded(nodes), NO_OPINION
    for root, (a, b) in product(roots, ((1, 2), (2, 1), (3, 3))):
        model, formula = Model({"A": a, "B": b}), values[root]
        cases = model.assignments(_variables(formula))
        if len(cases) <= MOST_CASES:
            if not all(model.value(formula, names) for names in cases):
                return f"proved, but false where A has {a} members and B has {b}"
            opinion = AGREES
    return opinion
