"""Printing matrices."""

from __future__ import annotations

from ...kernel.terms import Num, Term
from ..model.matrices import ARITHMETIC, matrix_use
from ..operators import ATOM, COMPARISON, OPERATORS, PRODUCT, RANGE, SUM
from .layout import Printed, Writer

_OPERATIONS = {constant.name: name for name, constant in ARITHMETIC.items()}


def of_matrices(out: Writer, term: Term) -> Printed | None:
    name, arguments = matrix_use(term)
    layouts = out.style.layouts
    match name, arguments:
        case "", _:
            return _of_unequal(out, term)
        case ("matrix", (_, _, inner)) | ("as_column" | "first_column" | "first_entry", (inner,)):
            return out.show(inner)
        case "zero_matrix", ():
            return Printed("0")
        case "matrices", (rows, columns):
            return layouts["matrices"](out, rows, columns)
        case "matrices", (_, _, member):
            return out.infix("in", COMPARISON, out.at(member, RANGE), out.show(term.children[0]).text)
        case "same_matrix", (_, _, left, right):
            return out.infix("=", COMPARISON, out.at(left, RANGE), out.at(right, RANGE))
        case ("identity", (inner,)) | ("trace" | "invertible", (_, inner)):
            return out.call(name, out.show(inner).text)
        case "frobenius", (_, _, inner):
            return layouts["norm"](out, inner, "F")
        case "transposed", (inner,):
            return layouts["transposed"](out, out.at(inner, ATOM))
        case "inverse", (_, inner):
            return layouts["pow"](out, inner, Num(-1))
        case ("matrix_product", (_, left, right)) | ("outer_product", (left, right)):
            return layouts["mul"](out, left, right)
        case "matrix_plus" | "matrix_minus", (left, right):
            sign = OPERATORS[_OPERATIONS[name]].text
            return out.infix(sign, SUM, out.at(left, SUM), out.unsigned(right, PRODUCT))
        case ("matrix_times" | "matrix_over", (_, _)) | ("matrix_opposite", (_,)):
            return layouts[_OPERATIONS[name]](out, *arguments)
    return None


def _of_unequal(out: Writer, term: Term) -> Printed | None:
    match matrix_use(term.children[0]) if getattr(term, "name", "") == "not" and term.children else ():
        case "same_matrix", (_, _, left, right):
            return out.infix("!=", COMPARISON, out.at(left, RANGE), out.at(right, RANGE))
    return None
