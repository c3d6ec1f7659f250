"""Claims about random variables, draws and losses: laws, which are true by construction, and guesses."""

import re

from .inventing import GRAMMAR, expand

# U, V, each Z[i] and every `unit` lie in [0, 1].
TERMS = {
    "how": "random | random independent | random iid",
    "family": "<apart> Z[i] in [0, 1] for i in 1..n",
    "apart": "random independent | random iid",
    "of_u": "U | U | (U^2) | (1 - U) | indicator(U > 1/2) | min(U, 1/3)",
    "of_v": "V | V | (V^2) | (1 - V) | indicator(V = 0)",
    "unit": "<of_u> | <of_v> | (U*V) | max(U, V) | abs(U - V)",
    "any": "<unit> | <unit> | (U + V) | (U - V) | (<c>*U) | (t*V) | (U + <c>)",
    "case": "U <rel> <part> | V <rel> <part> | U <rel> V | <unit> <rel> <part>",
    "part": "0 | 1 | (1/2) | (1/3)",
    "member": "Z[i] | Z[i] | (Z[i]^2) | (1 - Z[i])",
    "toss": "B | B | (1 - B) | (B*C) | (B + C) | (B - C) | max(B, C) | (t*B)",
    "signed": "sigma[1] | sigma[n] | (sigma[1]*sigma[n]) | sum(i in 1..n: sigma[i]) | abs(sigma[n])",
    "setting": "given H, loss in [0, 1] | given H, loss in [0, 1] | given H",
    "risk": "R(h) | Rhat(h) | Rhat(h, T) | loss(h, z) | loss(h, S[1]) | Rhat(h, replaced(S, 1, z))",
    "size": "m | m | 2 | n",
}
# A law may start with its own lines, each before a ` / `.
LAWS = """
E[<any1> + <any2>] = E[<any1>] + E[<any2>]
E[t*<any1>] = t*E[<any1>]
0 <= E[<unit>] <= 1
E[<unit1>^2] <= E[<unit1>]
E[indicator(<case1>)] = Pr[<case1>]
Pr[<case1>] + Pr[not (<case1>)] = 1 by complement
Pr[<case1> or <case2>] <= Pr[<case1>] + Pr[<case2>] by union_bound
Pr[<unit1> >= eps] <= E[<unit1>]/eps by markov
Var[<any>] >= 0
Var[<any1>] = E[<any1>^2] - (E[<any1>])^2
Var[t*<any1> + 1] = t^2*Var[<any1>]
(E[<any1>])^2 <= E[<any1>^2] by jensen
abs(E[<any1>]) <= E[abs(<any1>)] by jensen
exp(E[<any1>]) <= E[exp(<any1>)] by jensen
E[sqrt(<unit1>)] <= sqrt(E[<unit1>]) by jensen
Pr[abs(<any1> - E[<any1>]) >= eps] <= Var[<any1>]/eps^2 by chebyshev
E[exp(t*(<of_u1> - E[<of_u1>]))] <= exp(t^2/8) by hoeffding_lemma
assume E[W] = 0 / E[exp(t*W)] <= exp(t^2/2) by hoeffding_lemma
<apart> U, V in [0, 1] / E[<of_u1>*<of_v1>] = E[<of_u1>]*E[<of_v1>] by independence
<apart> U, V in [0, 1] / Pr[U > <part1> and V <= <part2>] = Pr[U > <part1>]*Pr[V <= <part2>] by independence
<apart> U, V in [0, 1] / Var[<of_u1> + <of_v1>] = Var[<of_u1>] + Var[<of_v1>] by independence
<apart> U, V in [0, 1] / E[<unit1>] = E[E[V: <unit1>]] by conditioning
<apart> U, V in [0, 1] / E[<unit1>] = E[E[U: <unit1>]] by conditioning
<apart> U, V in [0, 1] / Pr[<case1>] = E[Pr[U: <case1>]] by conditioning
<apart> U, V in [0, 1] / E[Var[V: U*V]] = E[U^2]*Var[V]
<apart> U, V in [0, 1] / E[(E[V: <unit1>])^2] <= E[<unit1>^2] by jensen
random iid U, V in [0, 1] / E[U^2*V] = E[V^2*U] by symmetry
random iid U, V in [0, 1] / Pr[U < V] = Pr[V < U] by symmetry
E[sum(i in 1..n: <member1>)] = sum(i in 1..n: E[<member1>])
Pr[exists i in 1..n: Z[i] > eps] <= sum(i in 1..n: Pr[Z[i] > eps]) by union_bound
<family> / E[prod(i in 1..n: <member1>)] = prod(i in 1..n: E[<member1>]) by independence
<family> / Var[sum(i in 1..n: Z[i])] = sum(i in 1..n: Var[Z[i]]) by independence
<family> / Pr[sum(i in 1..n: Z[i] - E[Z[i]]) >= eps] <= exp(-2*eps^2/n) by hoeffding
<family> / let top = max(i in 1..n: Z[i]) / Pr[top - E[top] >= eps] <= exp(-2*eps^2/n) by mcdiarmid
<family> / let all = sum(i in 1..n: <member>) / Pr[all - E[all] >= eps] <= exp(-2*eps^2/n) by mcdiarmid
random iid Z[i] in [0, 1] for i in 1..n / E[Z[1]] = E[Z[n]] by symmetry
random iid Z[i] in [0, 1] for i in 1..n / Pr[forall i in 1..n: Z[i] > 0] = Pr[Z[1] > 0]^n by independence
E[B] = p
E[B*C] = p/2 by independence
Var[B] = p*(1 - p)
Pr[B = 0 or B = 1] = 1
Pr[B = 0] = 1 - p
E[<toss1>] = E[E[B: <toss1>]] by conditioning
E[J ~ bernoulli(p): t*J + 1] = t*p + 1
draw K[i] ~ bernoulli(p) for i in 1..n / E[sum(i in 1..n: K[i])] = n*p
draw K[i] ~ bernoulli(p) for i in 1..n / Pr[forall i in 1..n: K[i] = 0] = (1 - p)^n by independence
draw K[i] ~ bernoulli(1/i) for i in 1..n / E[K[n]] = 1/n
draw K[i] ~ bernoulli(p) for i in 1..n / Pr[sum(i in 1..n: K[i])/n - p >= eps] <= exp(-2*n*eps^2) by hoeffding
E[sigma[1]] = 0
Pr[abs(sigma[n]) = 1] = 1
E[sum(i in 1..n: sigma[i]*a[i])] = 0
E[sum(i in 1..n: sigma[i]*a[i])^2] = sum(i in 1..n: a[i]^2) by independence
E[max(t, sum(i in 1..n: sigma[i]*a[i]))] = E[max(t, sum(i in 1..n: -sigma[i]*a[i]))] by symmetry
E[exp(t*sigma[1])] <= exp(t^2/2) by hoeffding_lemma
Pr[sum(i in 1..n: sigma[i]) >= eps] <= exp(-eps^2/(2*n)) by hoeffding
E[U*sigma[1]] = 0 by independence
E[rho ~ signs(2): rho[1]*rho[2]] = 0
0 <= E[<risk>] <= 1
E[Rhat(h)] = R(h)
E[Rhat(h, T)] = R(h)
E[loss(h, z)] = R(h)
E[T: Rhat(h, T)] = E[S: Rhat(h)]
Var[Rhat(h)] = Var[loss(h, z)]/m by independence
E[Rhat(A(S), T)] = E[R(A(S))] by conditioning
E[loss(A(S), z)] = E[R(A(S))] by conditioning
assume measurable(A) / E[loss(A(replaced(S, 1, z)), S[1])] = E[loss(A(S), z)] by symmetry
assume measurable(h) / draw T ~ D^m / Pr[Rhat(h) > Rhat(h, T)] = Pr[Rhat(h, T) > Rhat(h)] by symmetry
Pr[R(h) - Rhat(h) >= eps] <= exp(-2*m*eps^2) by hoeffding
Pr[Rhat(h) - R(h) >= eps] <= exp(-2*m*eps^2) by mcdiarmid
draw T ~ D^n / Pr[R(A(S)) - Rhat(A(S), T) >= eps] <= exp(-2*n*eps^2) by hoeffding, conditioning
given finite H, loss in [-1, 2] / E[Rhat(erm)] <= R(best)
given finite H, loss in [0, 2] / \
Pr[exists g in H: R(g) - Rhat(g) >= eps] <= |H|*exp(-m*eps^2/2) by union_bound, hoeffding
"""
GUESSES = """
E[<any>] <rel> E[<any>]
E[<any1>*<any2>] <near> E[<any1>]*E[<any2>] by independence
random U, V in [0, 1] / E[<of_u1>*<of_v1>] <near> E[<of_u1>]*E[<of_v1>] by independence
random independent U, V in [0, 1] / E[U*V^2] <near> E[V*U^2] by symmetry
Var[<any1> + <any2>] <near> Var[<any1>] + Var[<any2>] by independence
Pr[<case1> and <case2>] <near> Pr[<case1>]*Pr[<case2>] by independence
Pr[<case>] <near> Pr[<case>] by symmetry
E[<unit>] <near> E[<unit>] by symmetry
E[<f1>(1 + <unit1>)] <near> <f1>(E[1 + <unit1>]) by jensen
E[<any1>^3] <near> (E[<any1>])^3 by jensen
Pr[abs(<any1> - E[<any>]) <ge> eps] <le> Var[<any1>]/eps^2 by chebyshev
E[exp(t*(<any1> - E[<any1>]))] <= exp(t^2/<count>) by hoeffding_lemma
E[exp(t*W)] <= exp(t^2/2) by hoeffding_lemma
<apart> U, V in [0, 1] / E[E[V: <unit1>]*<unit2>] <near> E[<unit1>*<unit2>] by conditioning
<apart> U, V in [0, 1] / E[Var[U: <unit1>]] <near> Var[<unit1>] by conditioning
Pr[sum(i in 1..n: <member1> - E[<member1>]) >= eps] <= exp(-<speed>*eps^2/n) by hoeffding
let all = sum(i in 1..n: <c>*<member>) / Pr[all - E[all] >= eps] <= exp(-<speed>*eps^2/n) by mcdiarmid
E[Z[1]*Z[n]] <near> E[Z[1]]*E[Z[n]] by independence
E[Z[1]] <near> E[Z[n]] by symmetry
E[Z[<d>]] >= 0
E[<toss>] <rel> E[<toss>]
Var[<toss>] <rel> <part>
Pr[B = <d>] <rel> p
E[J ~ bernoulli(t): J] >= 0
E[<signed>] <rel> <d>
E[<signed1>*<signed2>] <near> E[<signed1>]*E[<signed2>] by independence
E[<risk>] <near> E[<risk>] by symmetry
E[<risk1>*<risk2>] <near> E[<risk1>]*E[<risk2>] by independence
Var[<risk>] <near> Var[<risk>]
E[Rhat(A(S))] <near> E[R(A(S))] by conditioning
E[loss(A(S), S[1])] <near> E[loss(A(S), z)] by symmetry
Pr[R(A(S)) - Rhat(A(S)) >= eps] <= exp(-2*m*eps^2) by hoeffding, conditioning
draw T ~ D^<size> / Pr[R(h) - Rhat(h, T) >= eps] <= exp(-<speed>*m*eps^2) by hoeffding
given H, loss in [0, <count>] / Pr[R(h) - Rhat(h) >= eps] <= exp(-2*m*eps^2) by hoeffding
"""
RULES = sorted({rule for names in re.findall(r" by (.*)", LAWS) for rule in names.split(", ")})
# The line that a name calls for, unless the claim has its own. Each stands after those that it uses.
NEEDS = {
    r"R(?=\()|Rhat|loss": "<setting>",
    "h": "assume h in H",
    "A": "assume A in learners",
    "n": "assume n in N; n >= 1",
    "t": "assume t in R",
    "p": "assume 0 <= p <= 1",
    "eps": "assume eps > 0",
    "a": "assume a in N -> R",
    "U|V": "<how> U, V in [0, 1]",
    "W": "random W in [-1, 1]",
    "Z": "<how> Z[i] in [0, 1] for i in 1..n",
    "B": "draw B ~ bernoulli(p)",
    "C": "draw C ~ bernoulli(1/2)",
    "sigma": "draw sigma ~ signs(n)",
    "T": "draw T ~ D^<size>",
    "z": "draw z ~ D",
}


def _declared(line):
    """What two lines have in common if they cannot both stand."""
    word, *rest = line.split()
    return (word, rest[0]) if word == "draw" else word if word in ("given", "random") else line


def about_randomness(patterns, rng):
    """Where the pattern names rules, most claims have a proof of one step by them."""
    kept, grammar = {}, GRAMMAR | TERMS
    *lines, step = expand(rng.choice(patterns.strip().splitlines()), rng, kept, grammar).split(" / ")
    formula, by, _ = step.partition(" by ")
    own = set(map(_declared, lines))
    for words, needed in reversed(NEEDS.items()):
        if re.search(rf"\b({words})\b", " ".join([*lines, formula])):
            line = expand(needed, rng, kept, grammar)
            lines = [line] * (_declared(line) not in own) + lines
    lines.sort(key=lambda line: not line.startswith("given"))
    proof = f"  proof\n    {step}\n" if by and rng.random() < 0.8 else ""
    return "claim case\n" + "".join(f"  {line}\n" for line in lines) + f"  show {formula}\n{proof}"
