"""Simply typed λ-terms: immutable, shared, β-normal, with de Bruijn indices for bound variables."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn, TypeVar
from weakref import ref

from .sorts import BINDERS, REAL, KernelError, Type, function_type, result_type, substitute_type


class Term:
    """`==` is sameness up to the names of bound variables. Formulas are built with `build`."""

    __slots__ = ("__hash__", "__weakref__", "_nameless", "children", "free", "loose", "size", "type")
    type: Type
    children: tuple[Term, ...]
    free: frozenset[Var]
    loose: frozenset[tuple[int, Type]]  # bound variables whose λ lies outside this term
    size: int
    __hash__: Callable[[], int]  # each term's own, since a method of Python's is slow to call
    _nameless: Term

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._nameless is other._nameless

    def __ne__(self, other: object) -> bool:
        return not isinstance(other, Term) or self._nameless is not other._nameless

    def __bool__(self) -> NoReturn:
        raise TypeError("a term is not a Python truth value")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("terms are immutable")

    @property
    def _arguments(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in vars(type(self))["__match_args__"])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._arguments!r}"

    def __call__(self, *arguments: Operand) -> Term:
        result = self
        for given in arguments:
            argument = given if isinstance(given, Term) else Num(given)
            if isinstance(result, Lam):
                if argument.type != result.parameter:
                    raise KernelError(f"expected a {result.parameter}, not a {argument.type}")
                result = _reduced(id(result), id(argument), result, argument)
            else:
                result = App(result, argument)
        return result

    def __add__(self, other: Operand) -> Term:
        return op("add", self, other)

    def __radd__(self, other: Operand) -> Term:
        return op("add", other, self)

    def __sub__(self, other: Operand) -> Term:
        return op("sub", self, other)

    def __rsub__(self, other: Operand) -> Term:
        return op("sub", other, self)

    def __mul__(self, other: Operand) -> Term:
        return op("mul", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return op("mul", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return op("div", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return op("div", other, self)

    def __pow__(self, other: Operand) -> Term:
        return op("pow", self, other)

    def __neg__(self) -> Term:
        return op("neg", self)


Operand = Term | int | Fraction
_T = TypeVar("_T", bound=Term)
_Key = tuple[object, ...]
_NOTHING: frozenset[Any] = frozenset()
_set = object.__setattr__


class _Entry(ref[Any]):
    """A term in the table, for as long as something else holds it."""

    __slots__ = ("key",)
    key: _Key


# One object for each label and children, so that comparing terms costs nothing.
_SHARED: dict[_Key, _Entry] = {}


def _forget(entry: _Entry, shared: dict[_Key, _Entry] = _SHARED) -> None:
    if shared.get(entry.key) is entry:
        del shared[entry.key]


def _existing(key: _Key) -> Any:
    entry = _SHARED.get(key)
    return None if entry is None else entry()


def _make(
    cls: type[_T], key: _Key, label: Hashable, children: tuple[Term, ...], type_: Type, **fields: Any
) -> _T:
    """The term of this key. Children stand in a key by their ids, which last as long as the term does."""
    term: _T | None = _existing(key)
    if term is not None:
        return term
    term = object.__new__(cls)
    for name, value in fields.items():
        _set(term, name, value)
    _set(term, "type", type_)
    _set(term, "children", children)
    _set(term, "__hash__", hash((cls.__name__, label, children)).__index__)
    free = frozenset([term]) if cls is Var else _NOTHING
    loose: frozenset[Any] = frozenset([label]) if cls is Bound else _NOTHING
    size, has_names = 1, bool(fields.get("hint"))
    for child in children:
        size += child.size
        if not child.free <= free:
            free = child.free if free <= child.free else free | child.free
        if not child.loose <= loose:
            loose = child.loose if loose <= child.loose else loose | child.loose
        has_names = has_names or child._nameless is not child
    if cls is Lam:
        if any(index == 0 and kind != label for index, kind in loose):
            raise KernelError("a bound variable differs in type from its λ")
        loose = frozenset((index - 1, kind) for index, kind in loose if index)
    _set(term, "size", size)
    _set(term, "free", free)
    _set(term, "loose", loose)
    nameless: Term = term
    if has_names:
        parts = tuple([child._nameless for child in children])
        nameless = Lam(type_.args[0], parts[0], "") if cls is Lam else rebuild(term, parts)
    _set(term, "_nameless", nameless)
    _SHARED[key] = entry = _Entry(term, _forget)
    entry.key = key
    return term


class Num(Term):
    __slots__ = __match_args__ = ("value",)
    value: Fraction

    def __new__(cls, value: int | Fraction) -> Num:
        if type(value) not in (int, Fraction):
            raise KernelError(f"a number must be exact, not a {type(value).__name__}")
        term: Num | None = _existing((cls, (value.numerator, value.denominator)))
        if term is not None:
            return term
        exact = Fraction(int(value.numerator), int(value.denominator))
        ratio = exact.numerator, exact.denominator
        return _make(cls, (cls, ratio), ratio, (), REAL, value=exact)


class Var(Term):
    __slots__ = ("name",)
    __match_args__ = ("name", "type")
    name: str

    def __new__(cls, name: str, type_: Type = REAL) -> Var:
        term: Var | None = _existing(key := (cls, name, type_))
        return _make(cls, key, (name, type_), (), type_, name=name) if term is None else term


class Bound(Term):
    __slots__ = ("index",)
    __match_args__ = ("index", "type")
    index: int

    def __new__(cls, index: int, type_: Type) -> Bound:
        if index < 0:
            raise KernelError("a de Bruijn index is a natural number")
        return _make(cls, (cls, index, type_), (index, type_), (), type_, index=index)


class Lam(Term):
    __slots__ = __match_args__ = ("parameter", "body", "hint")
    parameter: Type
    body: Term
    hint: str  # the name that the author chose, for printing only

    def __new__(cls, parameter: Type, body: Term, hint: str) -> Lam:
        term: Lam | None = _existing(key := (cls, parameter, hint, id(body)))
        if term is not None:
            return term
        type_ = function_type(parameter, body.type)
        return _make(cls, key, parameter, (body,), type_, parameter=parameter, body=body, hint=hint)


class App(Term):
    """A function that is not a λ, applied. Write `function(argument)`, which also reduces."""

    __slots__ = __match_args__ = ("function", "argument")
    function: Term
    argument: Term

    def __new__(cls, function: Term, argument: Term) -> App:
        term: App | None = _existing(key := (cls, id(function), id(argument)))
        if term is not None:
            return term
        kind = function.type
        if isinstance(function, Lam) or kind.name != "Fun" or kind.args[0] != argument.type:
            raise KernelError(f"cannot apply a {kind} to a {argument.type}")
        return _make(cls, key, "", (function, argument), kind.args[1], function=function, argument=argument)


class Op(Term):
    """A built-in operation with all its arguments."""

    __slots__ = __match_args__ = ("name", "args")
    name: str
    args: tuple[Term, ...]

    def __new__(cls, name: str, args: tuple[Term, ...]) -> Op:
        args = tuple(args)
        key = (cls, name, *map(id, args))
        term: Op | None = entry() if (entry := _SHARED.get(key)) is not None else None
        if term is not None:
            return term
        if name in BINDERS and args and not isinstance(args[-1], Lam):
            raise KernelError(f"the last argument of {name} must be a λ")
        type_ = result_type(name, tuple([arg.type for arg in args]))
        return _make(cls, key, name, args, type_, name=name, args=args)


class Def(Term):
    """A defined constant. It carries its body, so two definitions of one name never mix."""

    __slots__ = __match_args__ = ("name", "body")
    name: str
    body: Term

    def __new__(cls, name: str, body: Term) -> Def:
        if body.free or body.loose:
            raise KernelError(f"the definition of {name} has a free variable")
        return _make(cls, (cls, name, body), (name, body), (), body.type, name=name, body=body)


class Lit(Term):
    """A constant given by immutable data, such as a class's table, that its own rules interpret.

    Setting a type variable passes it by, so neither its type nor its data may hold one.
    """

    __slots__ = ("data",)
    __match_args__ = ("data", "type")
    data: Hashable

    def __new__(cls, data: Hashable, type_: Type) -> Lit:
        if not type_.is_concrete:
            raise KernelError("the type of a constant holds a type variable")
        return _make(cls, (cls, data, type_), (data, type_), (), type_, data=data)


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else Num(value)


def op(name: str, *args: Operand) -> Term:
    return Op(name, tuple([arg if isinstance(arg, Term) else Num(arg) for arg in args]))


def rebuild(term: Term, children: tuple[Term, ...]) -> Term:
    """The same node over other children, reduced if a λ has come to be applied."""
    if isinstance(term, Op):
        return Op(term.name, children)
    if isinstance(term, App):
        return children[0](children[1])
    if isinstance(term, Lam):
        return Lam(term.parameter, children[0], term.hint)
    return term


_Memo = dict[tuple[int, int], Term]
_Visit = Callable[[Term, int, Any, _Memo], Term]


def _descend(term: Term, depth: int, given: Any, memo: _Memo, visit: _Visit) -> Term:
    """The walks are no closures, which would refer to themselves and be left for the collector."""
    key = id(term), depth
    if (result := memo.get(key)) is None:
        inner = depth + (type(term) is Lam)
        result = memo[key] = rebuild(term, tuple([visit(one, inner, given, memo) for one in term.children]))
    return result


def _renumber(part: Term, depth: int, change: Callable[[Bound, int], Term], memo: _Memo) -> Term:
    """Change each bound variable whose λ lies outside the term. `change` is told how many λs lie inside."""
    if not part.loose or max(part.loose)[0] < depth:
        return part
    return change(part, depth) if type(part) is Bound else _descend(part, depth, change, memo, _renumber)


def shift(term: Term, by: int) -> Term:
    return _renumber(term, 0, lambda x, _: Bound(x.index + by, x.type), {}) if by and term.loose else term


@lru_cache(maxsize=1 << 14)
def _reduced(_function_id: int, _argument_id: int, function: Lam, argument: Term) -> Term:
    """The ids keep apart terms that are equal but name their bound variables differently."""

    def change(x: Bound, depth: int) -> Term:
        return shift(argument, depth) if x.index == depth else Bound(x.index - 1, x.type)

    return _renumber(function.body, 0, change, {})


def lam(variable: Var, body: Term) -> Lam:
    """The function that takes `variable` to `body`."""
    if body.loose:
        raise KernelError("the body of a λ must be built from named variables")
    return _abstracted(id(body), body, variable)


@lru_cache(maxsize=1 << 12)
def _abstracted(_body_id: int, body: Term, variable: Var) -> Lam:
    return Lam(variable.type, _bind(body, 0, variable, {}), variable.name)


def _bind(part: Term, depth: int, variable: Var, memo: _Memo) -> Term:
    if variable not in part.free:
        return part
    return Bound(depth, part.type) if part is variable else _descend(part, depth, variable, memo, _bind)


def replace(term: Term, values: Mapping[Any, Term]) -> Term:
    """Replace variables or larger subterms, all at once, outermost first. Nothing can be captured."""
    for old, new in values.items():
        if old.type != new.type or old.loose or new.loose:
            raise KernelError(f"cannot put a {new.type} in the place of a {old.type}")
    variables = frozenset(values) if all(isinstance(old, Var) for old in values) else None
    return _put(term, 0, (values, variables), {})


def _put(
    part: Term, _depth: int, given: tuple[Mapping[Any, Term], frozenset[Var] | None], memo: _Memo
) -> Term:
    values, variables = given
    if variables is not None and part.free.isdisjoint(variables):
        return part
    if part in values:
        return values[part]
    return _descend(part, 0, given, memo, _put) if part.children else part


def retype(term: Term, types: Mapping[Type, Type]) -> Term:
    """Put types in the place of type variables."""
    changed = tuple([(old, new) for old, new in types.items() if old != new])
    return _retyped(id(term), term, changed) if changed else term


@lru_cache(maxsize=4096)
def _retyped(_term_id: int, term: Term, changed: tuple[tuple[Type, Type], ...]) -> Term:
    return _retype(term, 0, dict(changed), {})


def _retype(part: Term, _depth: int, types: Mapping[Type, Type], memo: _Memo) -> Term:
    match part:
        case Var(name):
            return Var(name, substitute_type(part.type, types))
        case Bound(index):
            return Bound(index, substitute_type(part.type, types))
        case Def(name, body):
            return Def(name, _retype(body, 0, types, memo))
        case Lam():
            return Lam(substitute_type(part.parameter, types), _retype(part.body, 0, types, memo), part.hint)
    return _descend(part, 0, types, memo, _retype)


def subterms(*terms: Term, under_binders: bool = True) -> Iterator[Term]:
    """Each distinct subterm once, parents first. Those under a λ may have loose bound variables."""
    seen: set[int] = set()
    stack = list(reversed(terms))
    while stack:
        term = stack.pop()
        if (key := id(term._nameless)) not in seen:
            seen.add(key)
            yield term
            if term.children and (under_binders or not isinstance(term, Lam)):
                stack += term.children[::-1]


def is_concrete(term: Term) -> bool:
    """Whether no part has a type variable, in the bodies of definitions either."""
    return all(
        part.type.is_concrete and (not isinstance(part, Def) or is_concrete(part.body))
        for part in subterms(term)
    )
