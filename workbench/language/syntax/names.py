"""The words of the language: Greek letters, functions and reserved words."""

from __future__ import annotations

import re

from ..operators import NAMED, UNARY_OPERATORS

_SMALL = (
    "alpha beta gamma delta eps zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi "
    "psi omega"
)
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
GREEK_LETTERS = {
    **dict(zip("αβγδεζηθικλμνξπρστυφχψω", _SMALL.split(), strict=True)),
    **dict(zip("ΓΔΘΛΞΠΣΦΨΩ", _CAPITAL.split(), strict=True)),
    "ϵ": "eps",
    "ϑ": "theta",
    "ϕ": "phi",
    "ϱ": "rho",
    "µ": "mu",
}
GREEK = frozenset(GREEK_LETTERS.values())
GREEK_SPELLINGS = {
    "epsilon": "eps",
    "varepsilon": "eps",
    "vartheta": "theta",
    "varphi": "phi",
    "varrho": "rho",
}

# Functions of one number, with the operation that each stands for. They may go without brackets: `ln x`.
UNARY = {spelling: name for name, row in UNARY_OPERATORS.items() for spelling in row.spellings.split()}
# Unlike `R`, this name of the true risk can never be taken for a number.
RISK = "ℛ"
FUNCTIONS = frozenset(word for row in NAMED.values() if row.reserved for word in row.spellings.split()).union(
    ("sum", "Pr", "𝔼", "𝕍", RISK, "Rhat", "VCdim", "growth", "shatters", "labelings")
)
# Before an argument these are functions, in the language or not: `erf x` is no product. Elsewhere, names.
UNRESERVED_FUNCTIONS = frozenset(UNARY.keys() - FUNCTIONS).union(
    ("tan", "cot", "arcsin", "arccos", "arctan", "lg", "sgn", "sign", "erf")
)

# These are special only before a bracket, or after `in`, and are ordinary names elsewhere.
BINDING_FUNCTIONS = ("sum", "min", "max", "inf", "sup", "some", "function")
FURTHER_FUNCTIONS = ("indicator", "finite", "measurable", "uniform", "learner")
# A file may define these anew.
VECTOR_FUNCTIONS = ("dot", "norm", "convex", "lipschitz", "subgradient")
MATRIX_FUNCTIONS = ("trace", "identity", "invertible")
RANDOM_FUNCTIONS = ("Var", "signs", "bernoulli", "loss", "replaced", "countable")
# Each is the claim's own number if it stands anywhere without a bracket.
NEWER_FUNCTIONS = (*RANDOM_FUNCTIONS, *MATRIX_FUNCTIONS)
SET_OPERATIONS = ("union", "intersect")
ACCENTS = ("hat", "bar", "tilde", "star", "bold", "cal")
KIND_WORDS = ("X", "hypotheses", "classes", "distributions", "learners", "samples", "examples", "sequences")
NUMBER_SETS = {"N": "N", "Z": "Z", "R": "R", "ℕ": "N", "ℤ": "Z", "ℝ": "R"}

FILE_WORDS = frozenset(("claim", "class", "use", "define"))
CLAIM_WORDS = frozenset(("given", "assume", "let", "show", "proof", "expect", "have", "cite"))
RESERVED = (FILE_WORDS - {"define"}).union(
    CLAIM_WORDS, ("by", "where", "and", "or", "not", "implies", "iff", "forall", "exists", "in")
)

_STEM = re.compile(r"[A-Za-z]*")


def stem(name: str) -> str:
    """The letters before any digit, subscript or prime."""
    match = _STEM.match(name)
    return match.group() if match else ""


def accented(name: str, accent: str) -> str:
    """`ubar_1`, for u_1 with a bar."""
    return stem(name) + accent + name[len(stem(name)) :]


def without_accent(letters: str) -> tuple[str, str]:
    """The letter and its accent, which is empty if this is no letter with one."""
    for accent in ACCENTS:
        if letters.endswith(accent) and is_letter(letter := letters.removesuffix(accent)):
            return letter, accent
    return letters, ""


def subscript(name: str) -> str:
    return name.partition("_")[2].rstrip("'")


def is_indexed_by(name: str, index: str) -> bool:
    """Whether the subscript mentions the index: `x_2i` and `a_ij` mention `i`, but `x_min` does not."""
    below, letters = subscript(name), stem(index)
    if name.count("'") < index.count("'"):
        return False
    if below in ("min", "max") or canonical(below) in GREEK:
        return canonical(below) == letters
    return bool(letters) and letters in below


def has_word_below(name: str, indices: list[str]) -> bool:
    """Whether the subscript is a word, as in `worst_gap`, and is not made of these indices."""
    letters, stems = "".join(filter(str.isalpha, subscript(name))), set(map(stem, indices))
    return len(letters) > 2 and canonical(letters) not in stems and not stems.issuperset(letters)


def canonical(name: str) -> str:
    """One spelling for each name: `epsilon_1` is `eps_1`."""
    letters = stem(name)
    return GREEK_SPELLINGS.get(letters, letters) + name[len(letters) :]


def is_letter(name: str) -> bool:
    """Whether a blackboard shows the name as one letter, perhaps with a subscript or a prime."""
    letters = stem(name)
    return (len(letters) == 1 or letters in GREEK) and not name[len(letters) :][:1].isdigit()
