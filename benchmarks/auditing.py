"""`audit` on generated notes: a thousand links, against a quarter as many."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from .measuring import run_command

# Ten links of the usual kinds. `K` becomes another number in each section, so that no result serves twice.
_SECTION = r"""
# Section K

Let $0 < \epsilon < 1$ and $\lambda > 0$. We define
$$ \hat R(h) = \frac{K}{n} \sum_{i=1}^n \ell(h, z_i) $$
and find
$$ \Pr[R(h) - \hat R(h) \ge K\epsilon] \le K(1 - \epsilon)^n
   \le K e^{-\epsilon n} = e^{\log K + \epsilon n}. $$
Moreover
$$ \|w + Kx\|^2 = \|w\|^2 + 2 \cdot K w^\top x + K^2 \|x\|^2 \le \|w\|^2 + K^2 B^2, $$
$$ \Pr[X \ge K] \le e^{-K\lambda} \mathbb{E}[e^{\lambda X}] \le \exp(\lambda^2 \sigma^2/2 - K\lambda), $$
$$ \sum_{t=1}^T (a_t - a_{t+1} + K) = a_1 - a_{T+1} + K T \le \sup_{h \in H} \sum_{t=1}^T f_t(h) + K. $$
"""


def _audit(folder: Path, first: int, sections: int) -> tuple[Counter[str], float]:
    file = folder / f"notes{sections}.md"
    file.write_text("".join(_SECTION.replace("K", str(k)) for k in range(first, first + sections)))
    output, seconds = run_command(Path(__file__).parents[1], "audit", str(file), "--json", status=1)
    return Counter(link["status"] for link in json.loads(output)["links"]), seconds


def run() -> Iterator[str]:
    with TemporaryDirectory() as name:
        few, short = _audit(Path(name), 200, 25)
        many, long = _audit(Path(name), 2, 100)
        same, again = _audit(Path(name), 2, 100)
    if same != many:
        raise SystemExit("the stored results differ")
    yield ", ".join(f"{count} {status}" for status, count in many.most_common())
    yield f"{many.total()} links: {long:.0f} s, {long / short:.1f} times as long as {few.total()}"
    yield f"again, with the results stored: {again:.1f} s"
