"""A name before a bracket: a factor, or a function that the language does not have."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ..operators import NAMED
from .names import FUNCTIONS, is_letter, stem, subscript
from .tokens import UNIT, Token, nesting, spell
from .tree import Bracket

_FUNCTIONS_KNOWN = "the functions are " + " and ".join(", ".join(NAMED).rsplit(", ", 1))
_FUNCTION_LETTERS = frozenset("ghFGEOo").union(
    ("Gamma", "Theta", "Omega", "Phi", "Pi", "phi", "psi", "sigma", "ell")
)
_SPELLINGS = {
    **{name.lower(): name for name in (*FUNCTIONS, *NAMED) if name.isascii()},
    **dict.fromkeys(("vc", "vcd", "vcdimension"), "VCdim"),
}


def meant_function(name: str) -> str | None:
    """The function of the language that this name is another spelling of."""
    return _SPELLINGS.get(name.lower().replace("_", ""))


def instead_of(name: str) -> str:
    """What to write for a function that the language does not have."""
    if name.lower() in ("sign", "sgn"):
        return (
            "a class labels a point 1 where a comparison holds, as in `x -> w*x + b >= 0`; "
            "for the number, write `if t >= 0 then 1 else -1`"
        )
    meant = meant_function(name)
    return f"did you mean `{meant}`?" if meant else _FUNCTIONS_KNOWN


def bracket_after(name: str, tokens: Sequence[Token], at: int) -> Bracket | None:
    """The bracket that starts at `at`, if one does. An empty one stands for that of `g^2(x)`."""
    if tokens[at].means("^") and tokens[at + 1].kind != "end":
        after = _closing(tokens, at + 1) + 1 if tokens[at + 1].means(UNIT, "(") else at + 2
        return Bracket("", "") if after < len(tokens) and tokens[after].means("(") else None
    if not tokens[at].means("(", "["):
        return None
    inside = tokens[at + 1 : _closing(tokens, at)]
    return Bracket("".join(token.text for token in inside), _refusal(name, inside, tokens[at].text))


def _closing(tokens: Sequence[Token], at: int) -> int:
    depth = 0
    for index in range(at, len(tokens)):
        depth += nesting(tokens[index])
        if depth == 0:
            return index
    return len(tokens) - 1


def _is_sum(tokens: Sequence[Token]) -> bool:
    depth = 0
    for before, token in pairwise(tokens):
        depth += nesting(before)
        if depth == 0 and token.means("+", "-") and not before.means(*"+-*/^"):
            return True
    return False


def _refusal(name: str, inside: Sequence[Token], bracket: str) -> str:
    if bracket == "[" and name not in ("P", "E") and not meant_function(name):
        is_factor = _is_sum(inside) and is_letter(name) and stem(name).isupper()
        return "" if is_factor else _index_or_factor(name, spell(inside))
    if name == "f" or (name == "R" and [token.kind for token in inside] == ["name"]):
        return (
            f"`{name}(…)` has its meaning only under `given`; for a product, write `{name}*(…)`"
            + f"; {_declaring(name)}" * (name == "f")
        )
    if name == "P" and not _is_sum(inside):
        return "write `Pr[…]` for a probability over the sample, `P[u: …]` for a fresh point, or `P*(…)`"
    if not is_letter(name) or subscript(name)[:1].isalpha():
        return (
            f"there is no function `{name}`; for a product, write `{name}*(…)`; "
            f"{_declaring(name)}; {instead_of(name)}"
        )
    is_product = _is_sum(inside) and stem(name) not in _FUNCTION_LETTERS
    return "" if is_product else function_or_factor(name, spell(inside) if len(inside) == 1 else "…")


def function_or_factor(name: str, argument: str) -> str:
    return (
        f"`{name}({argument})` has two readings, a function `{name}`, which is not defined, "
        f"and the product `{name}*({argument})`; write `*` for the product; {_declaring(name)}"
    )


def _declaring(name: str) -> str:
    return f"for a function of your own, add `assume {name} in R -> R`"


def _index_or_factor(name: str, index: str) -> str:
    return (
        f"`{name}[{index}]` has two readings, a member of `{name}`, which is not declared, and a product; "
        f"add `assume {name} in N -> R` for a sequence or `assume {name} in R^d` for a vector, or write `*`"
    )
