"""Functions with their arguments: those of numbers, of the learning setting and of classes."""

from __future__ import annotations

from functools import reduce

from ...faults import InputError
from ...kernel.build import indicator, is_countable, is_natural
from ...kernel.sorts import BOOL, REAL
from ...kernel.terms import Term, op
from ..model.class_terms import BUILT_IN
from ..model.kinds import element_type, is_class
from ..model.sequences import FACTORIAL
from ..model.setting import COUNTABLE, on
from ..model.strictness import requiring
from ..syntax import names
from ..syntax.binder_grammar import AVERAGES
from ..syntax.tree import MAX_DEPTH, Node
from . import learning, matrix_terms, vector_terms
from .averaging import over_everything
from .families import builtin_call, family, on_points
from .reader import Reader, mismatch

_BINARY = ("binom", "uniform", "growth", "shatters", "labelings", "loss")


def call(reader: Reader, node: Node) -> Term:
    if node.alias:
        reader.scope.implicit.setdefault(node.alias, node)
    if node.over:
        node = learning.with_subscript(reader, node)
    name = node.text
    if name in (*names.FURTHER_FUNCTIONS, *names.VECTOR_FUNCTIONS, *names.NEWER_FUNCTIONS, "!"):
        reader.scope.refuse_in_class(f"`{name}(…)`", node)
    if name in ("VCdim", "growth", "shatters", "labelings"):
        reader.scope.require_labels(f"`{name}(…)`", node)
    if name in BUILT_IN:
        return builtin_call(reader, node)
    match name, node.children:
        case "E", _:
            raise InputError("write `E[…]` for an expectation and `E*(…)` for a product", node.place)
        case "min" | "max", numbers:
            if not 2 <= len(numbers) < MAX_DEPTH:
                raise InputError(f"`{name}` takes from 2 to {MAX_DEPTH - 1} numbers", node.place)
            return reduce(lambda a, b: op(name, a, b), [reader.typed(number, REAL) for number in numbers])
        case _, (number,) if name in names.UNARY:
            return op(names.UNARY[name], reader.typed(number, REAL))
        case "!", (number,):
            value = reader.typed(number, REAL)
            return requiring(is_natural(value), FACTORIAL(value))
        case "norm", (inside, *_) if (matrix := matrix_terms.as_matrix(reader.term(inside))) is not None:
            return matrix_terms.norm(matrix, node)
        case "trace" | "invertible", (matrix_node,):
            return matrix_terms.of_square(reader, name, matrix_node)
        case "identity", (size,):
            return matrix_terms.identity(reader, size)
        case "norm", (inside, *_) if node.alias and vector_terms.as_vector(reader.term(inside)) is None:
            raise InputError(
                "`||…||` has two readings, `abs(abs(…))` and a norm; for a vector, assume it `in R^d`",
                node.place,
            )
        case "norm" | "dot", _:
            return (vector_terms.norm if name == "norm" else vector_terms.dot)(reader, node)
        case "convex" | "lipschitz" | "subgradient", _:
            return vector_terms.of_function(reader, node)
        case "binom", (above, below):
            return op(name, reader.typed(above, REAL), reader.typed(below, REAL))
        case "R" | names.RISK, (hypothesis,):
            return learning.risk(reader, node, hypothesis)
        case "Rhat", (hypothesis,):
            return learning.training_error(reader, node, hypothesis)
        case "Rhat", (hypothesis, sample):
            return learning.training_error(reader, node, hypothesis, sample)
        case "loss", (hypothesis, example):
            return learning.loss(reader, node, hypothesis, example)
        case "replaced", (whole, index, value):
            return learning.replaced(reader, whole, index, value)
        case "Pr" | "𝔼" | "Var" | "𝕍", (body,):
            return over_everything(reader, node, AVERAGES[name], body)
        case "signs" | "bernoulli", (_,):
            raise InputError(f"`{name}(…)` is a distribution, and stands only after `~`", node.place)
        case "learner", (body,):
            return learning.learner(reader, node, body)
        case "uniform", (points, labels):
            return learning.uniform(reader, points, labels)
        case "indicator", (statement,):
            return indicator(reader.typed(statement, BOOL))
        case "finite" | "countable", (argument,):
            members = reader.term(argument)
            if element_type(members.type) is None:
                raise mismatch(argument, members.type, "a set")
            reader.scope.read_as_set(members.type, argument)
            return op(name, members) if name == "finite" else _countable(members)
        case "measurable", (argument,):
            return _measurable(reader, argument)
        case "VCdim", (argument,):
            return op("vc", family(reader, argument))
        case "growth", (argument, size):
            return op(name, family(reader, argument), reader.typed(size, REAL))
        case "shatters" | "labelings", (argument, points):
            return on_points(reader, node, argument, points)
    wanted = "3 arguments" if name == "replaced" else "2 arguments" if name in _BINARY else "one argument"
    raise InputError(f"`{name}` takes {wanted}, not {len(node.children)}", node.place)


def _measurable(reader: Reader, argument: Node) -> Term:
    function = reader.term(argument)
    if function.type.name != "Fun":
        raise mismatch(argument, function.type, "a function or a set")
    if reader.scope.in_definition:  # there it is said of the set, and would not follow a loss
        reader.scope.read_as_set(function.type, argument)
    return learning.measurable(reader, function)


def _countable(members: Term) -> Term:
    is_family = is_class(members.type)
    return on(members.type.args[0].args[0], COUNTABLE)(members) if is_family else is_countable(members)
