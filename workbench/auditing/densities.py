"""A sum or an integral against a density as the mean that it is, in an equation that also has that mean."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .matching import replaced
from .signs import OFTEN_RANDOM
from .trees import NOTHING, ONE, Tree, bound_by, limits_of, plain_name, product_of, rebuilt, value_of, written


class Densities:
    def __init__(self, sides: Sequence[Tree]) -> None:
        means = [node for side in sides for node in side.nodes if (node.kind, node.text) == ("mean", "E")]
        is_clear = len({mean.parts[0] for mean in means}) == 1 and all(
            one.parts[1].kind != "list" for one in means
        )
        totals = (node for side in sides for node in side.nodes if node.text in ("sum", "int") and node.parts)
        is_clear &= len({total.parts[:2] for total in totals}) == 1  # else each is over a part
        self._mean = means[0] if is_clear else None
        self.conditions: list[str] = []

    def spelled(self, tree: Tree) -> Tree:
        if self._mean is None or tree.kind in ("name", "mean"):
            return tree
        tree = rebuilt(tree, list(map(self.spelled, tree.parts)))
        return self._as_mean(tree, self._mean) or tree

    def _as_mean(self, total: Tree, mean: Tree) -> Tree | None:
        if total.kind != "binder" or total.text not in ("sum", "int") or total.parts[2].kind != "mul":
            return None
        letters, factors, below = [*bound_by(total.parts[0])], total.parts[2].parts, mean.parts[0]
        # An integral from a letter on is over a part of the range, such as a tail.
        low, high = limits_of(total)
        is_part = low is not NOTHING and high is not NOTHING and not value_of(low) < value_of(high)
        if (
            len(letters) != 1
            or is_part
            or (total.text == "sum" and total.parts[0].text not in (*letters, r"\in"))
        ):
            return None
        variable = plain_name(letters[0])
        law = below.parts[1] if below.text == r"\sim" else None
        densities = [one for one in factors if _is_density(one, variable, law)]
        draws = (variable, plain_name(variable.text.upper()))
        if len(densities) != 1 or (below is not NOTHING and (below.parts[0] if law else below) not in draws):
            return None
        draw = draws[draws[1] in mean.nodes]
        if below is NOTHING and not (mean.letters - {draw.text}).isdisjoint(OFTEN_RANDOM | {"x", "y", "z"}):
            return None  # another draw would be left over
        self.conditions.append(rf"{written(densities[0])} \text{{ is the law of }} {written(draw)}")
        ends = zip((low, high), (r"\ge", r"\le"), strict=True)
        self.conditions += (
            f"{written(draw)} {sign} {written(end)}" for end, sign in ends if math.isfinite(value_of(end))
        )
        body = product_of([one for one in factors if one != densities[0]] or [ONE])
        return Tree("mean", "E", (below, replaced(body, {variable.key: draw})))


def _is_density(factor: Tree, variable: Tree, law: Tree | None) -> bool:
    if factor.parts[-1:] != (variable,) or (factor.kind != "apply" and factor.text != "Pr"):
        return False
    name = factor.parts[0] if factor.kind == "apply" else Tree("name", "P", (factor.parts[0], NOTHING))
    return written(name).lower() == (written(law).lower() if law else "p")
