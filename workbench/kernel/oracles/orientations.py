"""Boolean combinations of half-planes, by which way each triple of points turns."""

from __future__ import annotations

from itertools import combinations

from ..build import conj, disj, eq, negate
from ..sorts import BOOL, KernelError
from ..terms import Term, Var, replace
from ..theorem import rule
from .classes import FormulaClass, data_of
from .comparisons import atoms_of
from .expansion import ONE, Monomial, as_inequality, separate
from .witnesses import Pattern, at_most, require_impossible


def half_planes(data: FormulaClass) -> list[Term] | None:
    """The body's atoms, if all are inequalities that are affine in the same two functions of the point."""
    atoms = atoms_of(data.body)
    features: set[Monomial] = set()
    for atom in atoms:
        inequality = as_inequality(atom)
        if inequality is None or (parts := separate(data, inequality.score)) is None:
            return None
        features.update(*parts.values())
    return atoms if len(features - {ONE}) <= 2 else None


def _turns_left(a: int, b: int, c: int) -> Term:
    return conj() if a == 0 else Var(f"left {a} {b} {c}", BOOL)


def _can_be_cut(sides: dict[int, Term]) -> list[Term]:
    """No line separates the two parts of the Radon partition of any four of the points."""
    demands = []
    for a, b, c, d in combinations(sorted(sides), 4):
        # The signs of the weights in the affine dependence between the four points.
        signs = (
            _turns_left(b, c, d),
            negate(_turns_left(a, c, d)),
            _turns_left(a, b, d),
            negate(_turns_left(a, b, c)),
        )
        agree = [eq(sides[i], sign) for i, sign in zip((a, b, c, d), signs, strict=True)]
        demands += [disj(*agree), negate(conj(*agree))]
    return demands


@rule
def planar_orientations(family: Term, size: int, patterns: tuple[Pattern, ...]) -> Term:
    """`size` points are not shattered if no choice of turns allows all these patterns.

    Suppose that they are, and take a member for each pattern. The line of each of its atoms, strict or not,
    can be shifted off the points without changing their sides. The moved lines may not form a member, but
    only the sides matter below. The points can then be moved a little, so that no three are collinear.
    Number them from a corner of their hull, by their angle from it: each triple with that corner turns left.
    """
    data = data_of(family, FormulaClass)
    if size < 1 or (atoms := half_planes(data)) is None:
        raise KernelError("the class is not a combination of half-planes")
    demands = []
    for number, pattern in enumerate(patterns):
        points = [i for i in range(size) if pattern.chosen >> i & 1]
        sides: dict[Term, dict[int, Term]] = {
            atom: {i: Var(f"side {number} {j} {i}", BOOL) for i in points} for j, atom in enumerate(atoms)
        }
        for i in points:
            label = replace(data.body, {atom: sides[atom][i] for atom in atoms})
            demands.append(label if pattern.labels >> i & 1 else negate(label))
        demands += [demand for atom in atoms for demand in _can_be_cut(sides[atom])]
    require_impossible(conj(*demands), "linear")
    return at_most(family, size - 1)
