"""Names of a claim that are probably mistyped: a variable that occurs once, a rule in several words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby

from ...faults import InputError
from ..model.claims import RULES, Claim
from ..syntax.tokens import Token, stretch
from ..syntax.typos import nearest


def with_lone_names(claim: Claim, free: Iterable[str], tokens: Iterable[Token]) -> Claim:
    """The claim, with a warning for each free name that occurs once and has no assumption."""
    counts = Counter(token.text for token in tokens if token.kind == "name")
    assumed = {variable.name for part in claim.statement.assumptions for variable in part.free}
    names, warnings = [name for name in free if name != "e"], []
    for name in names:
        if counts[name] == 1 and name not in assumed:
            near = nearest(name, names)
            advice = f" Did you mean {near}?" if near else ""
            warnings.append(f"{name} occurs once and has no assumption: it stands for any number.{advice}")
    return replace(claim, warnings=(*claim.warnings, *warnings))


def check_rule_names(tokens: Sequence[Token]) -> None:
    """Refuse a rule that is written in several words, such as `by union bound`."""
    after_by = list(dropwhile(lambda token: not token.means("by"), tokens))[1:]
    for _, group in groupby(after_by, lambda token: token.means(",")):
        run = list(group)
        words = [token.text for token in run if not token.means("-", "the")]
        if len(run) > 1 and all(token.kind == "name" or token.means("-") for token in run):
            rules = (nearest(text + "_", RULES) for text in ("_".join(words), *words))
            if rule := next(filter(None, rules), None):
                raise InputError(
                    f"a name after `by` is one word, and commas part the names; did you mean `{rule}`?",
                    stretch(run[0].place, run[-1].place),
                )
