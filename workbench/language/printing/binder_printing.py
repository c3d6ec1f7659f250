"""Printing what binds a name: quantifiers, sums, extremes, built sets and functions."""

from __future__ import annotations

from ...kernel import build
from ...kernel.build import TRUE
from ...kernel.sorts import BOOL, REAL, Type, match_type
from ...kernel.terms import App, Def, Lam, Lit, Op, Term, Var, subterms
from ..model.claims import HIDDEN_MARK, WRITTEN_MARK
from ..model.dimensions import as_comparison
from ..model.kinds import function_of, is_class, is_kind, point_key
from ..model.sequences import NATURALS, as_integers_from
from ..model.setting import COUNTABLE, HYPOTHESIS, LOSS, POINT, on
from ..model.vectors import is_built_in, use_of
from ..operators import COMPARISON, IFF, RANGE
from ..syntax.names import FUNCTIONS, RESERVED, UNRESERVED_FUNCTIONS, is_indexed_by
from .declarations import declared_names, law_names, sequences_in
from .layout import QUANTIFIER, Printed, Writer

_NEVER_BOUND = RESERVED.union(FUNCTIONS, UNRESERVED_FUNCTIONS, ("pi", "inf", "true", "false", "erm", "best"))
_UNWRITTEN = {"R": ("D",), "Rhat": ("m", "S")}


def is_loss(kind: Type) -> bool:
    return match_type(LOSS.type, kind, {})


def is_standard(term: Term, constant: Term) -> bool:
    """Whether it is this part of the setting, for points of any type."""
    found: dict[Type, Type] = {}
    return match_type(constant.type, term.type, found) and term == on(found[POINT], constant)


def signature(head: Def) -> tuple[tuple[str, ...], int]:
    """The names of a definition's hidden arguments, and the number of all its arguments."""
    if head.name in _UNWRITTEN:
        has_loss = head.type.name == "Fun" and is_loss(head.type.args[0])
        hidden = (LOSS.name,) * has_loss + _UNWRITTEN[head.name]
        return hidden, len(hidden) + 1
    if head.name == COUNTABLE.name and is_standard(head, COUNTABLE):
        return (), 1
    hints, body = [], head.body
    while isinstance(body, Lam) and body.hint.endswith((HIDDEN_MARK, WRITTEN_MARK)):
        hints.append(body.hint)
        body = body.body
    return tuple(hint.removesuffix(HIDDEN_MARK) for hint in hints if hint.endswith(HIDDEN_MARK)), len(hints)


def awaits_arguments(term: Term) -> bool:
    head, arguments = build.spine(term)
    return isinstance(head, Def) and len(arguments) < signature(head)[1]


def _is_of_setting(variable: Var) -> bool:
    """A number may share its name with the distribution or the sample."""
    return is_kind("distributions", variable.type) or is_kind("samples", variable.type)


def reduced(members: Lam) -> Term:
    """`T` for `{x in X: T(x)}`."""
    variable, body = build.open_function(members)
    is_plain = isinstance(body, App) and body.argument == variable and variable not in body.function.free
    return body.children[0] if is_plain else members


def _inclusion(term: Term) -> tuple[Term, Term] | None:
    """The two sets, if the formula says that a named set lies within another."""
    match term:
        case Op("forall", (Lam(_, Op("implies", (App(), _))) as function,)) if not term.loose:
            variable, body = build.open_function(function)
            part, whole = (reduced(function_of(variable, side)) for side in body.children)
            return None if isinstance(part, Lam) else (part, whole)
    return None


def membership(out: Writer, term: Term) -> tuple[Term, str] | None:
    """The member and the printed set, if the formula is what `in` stands for."""
    match term:
        case App(members, member) if term.type == BOOL and not awaits_arguments(members):
            return member, out.at(members, RANGE)
        case Op("carrier", (distribution, member)):
            return member, out.call(
                "outcomes", law_names(out, distribution) or out.show(distribution).text
            ).text
        case Op("int", (member,)):
            return member, out.name("ℤ")
        case Op("and", (Op("int", (member,)), *_)):
            if term == build.is_natural(member):
                return member, out.name("ℕ")
            if (ends := build.range_ends(member, term)) is not None:
                return member, out.range(*ends).text
            match term.args[1:]:
                case (Op("ge", (same, first)),) if same == member:
                    return member, out.range(first, None).text
        case Op("or", (Op("eq", (member, _)), _, *_) as options) if member.type != BOOL:
            listed = [
                o.args[1] for o in options if isinstance(o, Op) and (o.name, o.args[:1]) == ("eq", (member,))
            ]
            if len(set(map(point_key, listed))) == len(options):
                return member, out.listed(listed)
    return None


def name_for(hint: str, kind: Type, *terms: Term) -> str:
    """A name for a bound variable that means nothing else in these terms."""
    name = hint.partition("#")[0]
    if not (name[:1].isalpha() and name.isascii()):
        name = "h" if kind == HYPOTHESIS else "x"
    free = (v for term in terms for v in term.free if kind != REAL or not _is_of_setting(v))
    variables = {name for v in free for name in (v.name, *v.name.partition("#")[0].split(","))}
    taken = variables | _NEVER_BOUND | (set() if is_class(kind) else {"H"})
    for part in subterms(*terms):
        match part:
            case Lit(data):
                taken.add(str(getattr(data, "label", "")))
            case Def(other) if other not in ("R", "Rhat") and not is_built_in(part):
                taken.add(other)
            case Op("mean" | "prob", (distribution, Lam(hint=drawn))):
                taken.update(declared_names(distribution, drawn))
            case Op("e"):
                taken.add("e")
            case Op("fst" | "snd" as side, (App(sample, _),)) if is_kind("samples", sample.type):
                taken.add("x" if side == "fst" else "y")
    while name in taken or any(is_indexed_by(other, name) for other in variables):
        name += "'"
    return name


def opened(function: Term, *beside: Term) -> tuple[Var, Term]:
    kind, hint = function.type.args[0], function.hint if isinstance(function, Lam) else ""
    variable = Var(name_for(hint, kind, function, *beside), kind)
    return variable, function(variable)


def _head(out: Writer, variable: Var, guard: Term) -> str | None:
    """The range that has this guard, if one has."""
    name = out.name(variable.name)
    out.sequences |= sequences_in(guard)
    if (sets := _inclusion(guard)) is not None and sets[0] == variable and variable not in sets[1].free:
        return out.infix("subset", COMPARISON, name, out.at(sets[1], RANGE)).text
    if (found := membership(out, guard)) is not None:
        if isinstance(guard, App):
            is_range = variable not in guard.function.free
        else:
            is_range = all(sum(variable in side.free for side in p.children) <= 1 for p in guard.children)
        is_range = is_range and found[0] == variable
        return out.infix("in", COMPARISON, name, found[1]).text if is_range else None
    return out.show(guard).text if _bounds(variable, guard) else None


def _split(out: Writer, variable: Var, body: Term, joint: str) -> tuple[str, Term]:
    """The range of a variable, and what is left of the body."""
    match body:
        case Op(name, (guard, rest)) if name == joint and (head := _head(out, variable, guard)):
            return head, rest
    return out.declaration(variable), body


def binder(out: Writer, term: Op) -> Printed | None:
    match term.name, term.args:
        case "forall" | "exists", (function,):
            return _quantified(out, term, function)
        case "limit", (value, function):
            variable, body = opened(function)
            head = out.infix("in", COMPARISON, out.name(variable.name), out.name("ℕ")).text
            limit = out.style.layouts["extreme"](out, "lim", head, body).text
            return out.infix("=", COMPARISON, limit, out.at(value, RANGE))
        case "choose", (function,):
            variable, body = opened(function)
            head, body = _split(out, variable, body, "and")
            return out.call("some", out.headed(head, body, variable))
        case "sum" | "prod" | "least" | "inf", (members, function):
            return over_a_set(out, term.name.replace("least", "min"), members, function)
        case "neg", (Op("least" | "inf" as name, (members, Lam(kind, Op("neg", (body,))) as function)),):
            return over_a_set(
                out, "max" if name == "least" else "sup", members, Lam(kind, body, function.hint)
            )
    return None


def _is_kept_whole(members: Term) -> bool:
    """Only as a set does `{u in R^d: …}` read back, since `u in R^d` alone says less."""
    return not isinstance(members, Lam) or use_of(build.conjuncts(members.body)[0])[0] == "vectors"


def _counted(term: Op) -> Term | None:
    """The set, if the formula says that it is countable."""
    match term:
        case Op("exists", (Lam(Type("Fun"), Op("forall", (Lam(_, Op("implies", (_, Op("exists")))),))),)):
            sequence, passes = build.open_function(term.args[0])
            member, body = build.open_function(passes.children[0], sequence)
            members = reduced(function_of(member, body.children[0]))
            return members if term == build.is_countable(members) else None
    return None


def _quantified(out: Writer, term: Op, function: Term) -> Printed:
    if (members := _counted(term)) is not None:
        return out.call("countable", out.show(members).text)
    sets = _inclusion(term)
    if sets and isinstance(function, Lam) and function.hint == "x" and _is_kept_whole(sets[1]):
        return out.infix("subset", COMPARISON, *[out.at(part, RANGE) for part in sets])
    variable, body = opened(function)
    joint = "implies" if term.name == "forall" else "and"
    head, rest = _split(out, variable, body, joint)
    if rest is body and variable.type == REAL:
        is_plain = isinstance(body, Op) and (body.name, body.args[:-1]) == (joint, (TRUE,))
        head, rest = (head, body.children[1]) if is_plain else (out.name(variable.name), body)
    return Printed(f"{out.sign(term.name)} {out.headed(head, rest, variable)}", QUANTIFIER)


def over_a_set(out: Writer, word: str, members: Term, function: Term) -> Printed:
    # With no closing bracket, a later number of the index's name would seem to belong to the sum.
    beside = [] if out.style.closes_sums else [other for other in out.free if other.type == REAL]
    variable, body = opened(function, members, *beside)
    name, guard, head = out.name(variable.name), members(variable), None
    if isinstance(members, Lam) and not isinstance(guard, App):
        if word not in ("sum", "prod"):
            head = out.declaration(variable) if guard == TRUE else _head(out, variable, guard)
        elif _inclusion(guard):
            head = _head(out, variable, guard)
    head = head or out.infix("in", COMPARISON, name, out.at(members, RANGE)).text
    with out.within(variable):
        if word not in ("sum", "prod"):
            return out.style.layouts["extreme"](out, word, head, body)
        return out.style.layouts[word](out, name, members, head, body)


def abstraction(out: Writer, term: Lam) -> Printed:
    if term.loose:
        return out.call("function", out.show(term.body).text)
    if term.body.type == BOOL and (ends := build.as_range(term)) is not None:
        return out.range(*ends)
    if (first := as_integers_from(term)) is not None:
        return Printed(out.name("ℕ")) if term == NATURALS else out.range(first, None)
    if (operation := _set_operation(out, term)) is not None:
        return operation
    members = build.as_listed_set(term) if term.body.type == BOOL else None
    if members is not None and (members or term.parameter == REAL):
        return Printed(out.listed(members))
    variable, body = opened(term)
    match body:
        case Op("ite", (chosen, App(Var() as source, i), App(Var() as sample, j))) if i == j == variable:
            if is_kind("samples", term.type):
                return out.call(
                    "replaced", out.commas([sample, reduced(function_of(variable, chosen)), source])
                )
    if body.type != BOOL:
        with out.within(variable):
            return out.style.layouts["function"](out, out.declaration(variable), body)
    if (image := _image(out, term)) is not None:
        return image
    head, body = _split(out, variable, body, "and")
    return Printed(out.enclose("{", out.headed(head, body, variable), "}"))


def _set_operation(out: Writer, term: Lam) -> Printed | None:
    """The union or the intersection of two sets that have names, or are such themselves."""
    x, body = build.open_function(term)
    if not _joins_sets(x, body) or isinstance(body, App) or term.hint != "x":
        return None
    sides = [out.at(reduced(function_of(x, side)), RANGE + 1) for side in body.children]
    return out.infix("union" if body == build.disj(*body.children) else "intersect", RANGE, *sides)


def _joins_sets(x: Var, formula: Term) -> bool:
    match formula:
        case Op("and" | "or", (left, right)):
            return _joins_sets(x, left) and _joins_sets(x, right)
    return isinstance(formula, App) and formula.argument == x and x not in formula.function.free


def _image(out: Writer, term: Lam) -> Printed | None:
    value = Var("#member", term.parameter)
    match term(value):
        case Op("exists", (function,)):
            variable, body = opened(function)
        case _:
            return None
    if isinstance(body, Op) and body.name == "and" and any(value in part.free for part in body.args[:-1]):
        return None
    is_equation = isinstance(body, Op) and body.name == "eq"
    head, equation = (out.declaration(variable), body) if is_equation else _split(out, variable, body, "and")
    match equation:
        case Op("eq", (left, member)) if left == value and value not in member.free:
            with out.within(variable):
                inside = out.infix("for", IFF, out.at(member, IFF), head).text
            return Printed(out.enclose("{", inside, "}"))
    return None


def _bounds(variable: Var, guard: Term) -> bool:
    """Whether the guard is `x > a` or `a < x < b`, and would be read so as a range."""
    parts = guard.args if isinstance(guard, Op) and guard.name == "and" else (guard,)
    match [as_comparison(part) for part in parts] if variable.type == REAL else []:
        case [(_, left, Term() as right)] if left == variable:
            return variable not in right.free
        case [(_, Term() as low, first), (_, second, Term() as high)] if first == second == variable:
            is_name = isinstance(low, Var | Def) or low == Op("e", ())  # it would seem bound too
            return not is_name and variable not in low.free | high.free
    return False
