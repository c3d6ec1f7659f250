"""Matrices, entry by entry. A vector is a column, and the number 0 also stands for a zero matrix."""

from fractions import Fraction

from .arithmetic import compare, exact, is_number
from .kinds import REALS, kind, small_count
from .limits import NoOpinion, known, require
from .things import Matrix, Row, Vector, is_zero
from .vectors import ONE, ZERO, dot, norm

LARGEST = 4


def _matrix(rows):
    return Matrix(map(Vector, rows))


def _shape(a):
    rows = known(a or None if isinstance(a, Matrix) else None)
    return len(rows), len(rows[0])


def _side(a):
    height, width = _shape(a)
    return known(height if height == width else None)


def matrices(height, width):
    """Symmetric and orthonormal ones are drawn often, since claims assume that."""
    m, n = (known(small_count(size, LARGEST) or None) for size in (height, width))

    def draw(rng):
        rows, way = [[REALS.draw(rng) for _ in range(n)] for _ in range(m)], rng.random()
        if way < 0.25 and m == n:
            return _matrix((rows[min(i, j)][max(i, j)] for j in range(n)) for i in range(m))
        if way > 0.75:
            order = rng.sample(range(max(m, n)), max(m, n))
            return _matrix(
                (Fraction(rng.choice((1, -1)) * (order[j] == i)) for j in range(n)) for i in range(m)
            )
        return _matrix(rows)

    found = kind(draw)
    found.has = lambda a: is_zero(a) or _shape(a) == (m, n)
    return found


def identity(size):
    n = small_count(size, LARGEST)
    return _matrix((Fraction(i == j) for j in range(n)) for i in range(n))


def transpose(a):
    if isinstance(a, Matrix):
        return _matrix(zip(*a, strict=True))
    return known({Vector: Row, Row: Vector}.get(type(a)))(a)


def trace(applied, a):
    size = 0 if a == () else _side(a)
    return dot(applied, Vector(a[i][i] for i in range(size)), Vector([ONE] * size))


def frobenius(applied, a):
    _shape(a)
    return norm(applied, Vector(x for row in a for x in row))


def _inverse(a):
    """By Gauss and Jordan. None if there is none."""
    size = _side(a)
    if not all(exact(*row) for row in a):
        raise NoOpinion
    rows = [[*row, *unit] for row, unit in zip(a, identity(Fraction(size)), strict=True)]
    for j in range(size):
        if (i := next((i for i in range(j, size) if rows[i][j]), None)) is None:
            return None
        rows[i], rows[j] = rows[j], rows[i]
        pivot = [x / rows[j][j] for x in rows[j]]
        rows = [[x - row[j] * y for x, y in zip(row, pivot, strict=True)] for row in rows]
        rows[j] = pivot
    return _matrix(row[size:] for row in rows)


def invertible(a):
    return _inverse(a) is not None


def _power(applied, a, exponent):
    if compare("<", exponent, ZERO):
        require(invertible(a))
        return _power(applied, _inverse(a), -exponent)
    found = identity(Fraction(_side(a)))
    for _ in range(small_count(exponent, LARGEST)):
        found = applied("*", found, a)
    return found


def calculate(applied, name, *operands):
    """Where an operand is a matrix or a row. `applied` does all other arithmetic."""
    match name, *operands:
        case ("+" | "-", a, b) if is_zero(a) or is_zero(b):
            return a if is_zero(b) else applied("*", applied(name, ZERO, ONE), b)
        case ("+" | "-", a, b) if type(a) is type(b) and len(a) == len(b):
            return type(a)(applied(name, *pair) for pair in zip(a, b, strict=True))
        case "*", c, a if is_number(c):
            return applied("*", a, c)
        case "*" | "/", a, c if is_number(c):
            return type(a)(applied(name, x, c) for x in a)
        case "^", Matrix() as a, Fraction() as exponent:
            return _power(applied, a, exponent)
        case "*", Matrix() as a, Matrix() as b:
            return _matrix(applied("*", Row(row), b) for row in a)
        case "*", Matrix() as a, u if type(u) is Vector:
            return Vector(dot(applied, row, u) for row in a)
        case "*", Row() as u, Matrix() as a:
            return Row(applied("*", transpose(a), Vector(u)))
        case "*", Row() as u, v if type(v) is Vector:
            return dot(applied, Vector(u), v)
        case "*", u, Row() as v if type(u) is Vector:
            return _matrix(applied("*", x, v) for x in u)
    raise NoOpinion
