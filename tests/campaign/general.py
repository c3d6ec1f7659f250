"""Random claims in the general language: laws, which are true by construction, and guesses."""

import re

from .inventing import GRAMMAR, expand

# Every term here is defined wherever the lines in NEEDS hold, so a law may hold any of them.
TERMS = {
    "term": "a[i] | a[i] | b[i] | i | 1 | (a[i]*b[i]) | abs(a[i]) | (a[i]^2) | (t*a[i]) | a[i + 1] | q(i) | "
    "(a[i] - b[i]) | indicator(a[i] > 0) | (if a[i] <rel> b[i] then a[i] else <c>)",
    "top": "n | n | 2 | 3 | n + 1",
    "num": "t | <c> | a[1] | a[n] | q(t) | q(<c>) | w(u) | p[1] | (p[1]*r[2]) | total(a, n) | clipped(t) | "
    "sum(i in 1..<top>: <term>) | max(i in 0..n: <term>) | min(i in 1..3: <term>)",
    "test": "z in U | h(z) | not h(z) | w(z) > 0 | z != u | z = u | h(z) != g(z) | (z in U or z = v)",
    "set": "T | T | U | {u} | {u, v} | {z in T: <test>} | both(T, U) | without(T, u)",
    "weight": "w(z) | w(z) | 1 | abs(w(z)) | indicator(<test>) | (w(z)^2)",
    "hyp": "h | h | g | {z in X: <test>} | opposite(h)",
    "cls": "H | H | G | {h, g} | {l in H: l(u)} | {l in H: l in G} | {B subset T: true} | fitting(H, u)",
    "out": "h | h | g | A(S) | A(S) | opposite(h) | A(relabelled(S, h)) | seen",
    "stat": "Rhat(<out>) | R(<out>) | (mistakes(<out>)/m) | indicator(y[1]) | indicator(h(x[m]))",
    "happens": "<stat> <rel> <part> | y[1] | x[1] = x[m] | h(x[1]) = y[1] | (exists i in 1..m: x[i] = u) | "
    "(forall i in 1..m: h(x[i])) | <stat> <rel> <stat>",
    "part": "0 | 1 | (1/2) | (1/3)",
    "fresh": "h(z) | o | h(z) != o | z = u | g(z) = o | z in T | w(z) > 0",
    "dist": "Q | Q | uniform({u, v}, h) | uniform({u}, g)",
    "small": "L | 1..3 | 0..j | {0, 2} | {1, j} | {k in 0..3: k <rel> j} | {k*k for k in -1..j}",
    "sum": "i | (i^2) | (i - j) | 1 | indicator(i in L) | ((-1)^i) | clipped(i - 1)",
    "table": "{{1}, {2}, {1, 2}} | {{1}, {2}, {3}} | {B subset 1..3: |B| <rel> j} | {L, {1}, {2, 3}} | "
    "{1..k for k in 0..3} | {B subset 1..2: true}",
    "whole": "sum(i in <small>: <sum>) | max(i in 0..2: <sum>) | inf(i in 1..3: <sum>) | abs(j) | j | <d> | "
    "|{k in 0..3: k in <small>}| | sum(B subset L: |B|) | VCdim(<table>) | growth(<table>, j) | "
    "labelings(<table>, <small>) | some(k in 0..3: k = j)",
}
LAWS = """
sum(i in 1..<top1>: <term1> + <term2>) = sum(i in 1..<top1>: <term1>) + sum(i in 1..<top1>: <term2>)
sum(i in 1..<top1>: t*<term1>) = t*sum(i in 1..<top1>: <term1>)
abs(sum(i in 1..<top1>: <term1>)) <= sum(i in 1..<top1>: abs(<term1>))
total(a, n + 1) = total(a, n) + a[n + 1]
sum(i in 1..n: a[i + 1] - a[i]) = a[n + 1] - a[1]
(forall i in 1..n: <term1> >= 0) implies sum(i in 1..n: <term1>) >= 0
min(i in 0..n: <term1>) <= max(i in 0..n: <term1>)
sum(i in 0..n: <term1>) <= (n + 1)*sup(i in 0..n: <term1>)
exists k in 0..n: a[k] = min(i in 0..n: a[i])
(forall k: q(k) >= 0) implies q(<num>) >= 0
(forall k in N: a[k] <= a[k + 1]) implies a[0] <= a[n]
(forall k in N: a[k + 1] = a[k] + 1) implies a[n] = a[0] + n
exists k: k > <num>
exists l in sequences: l[n] > a[n]
a = b implies a[n] = b[n]
0 <= clipped(<num>) <= 1
max(<num1>, <num2>) >= (<num1> + <num2>)/2
(p[1]*r[1] + p[2]*r[2])^2 <= (p[1]^2 + p[2]^2)*(r[1]^2 + r[2]^2)
p = r iff p[1] = r[1] and p[2] = r[2]
u = v implies w(u) = w(v)
|{z in T: <test>}| <= |T|
|{z in T: <test1>}| + |{z in T: not (<test1>)}| = |T|
|{w(z) for z in <set1>}| <= |<set1>|
sum(z in <set1>: 1) = |<set1>|
sum(B subset <set1>: 1) = 2^|<set1>|
both(<set1>, <set2>) subset <set2>
<set1> subset <set2> and <set2> subset <set1> implies <set1> = <set2>
T subset U implies sum(z in T: abs(<weight1>)) <= sum(z in U: abs(<weight1>))
u in T implies min(z in T: <weight1>) <= max(z in T: <weight1>)
u in T implies some(z in T: true) in T
opposite(opposite(<hyp1>)) = <hyp1>
labelings(<cls>, <set1>) <= 2^|<set1>|
shatters(<cls1>, <set1>) iff labelings(<cls1>, <set1>) = 2^|<set1>|
shatters(<cls1>, T) implies shatters(<cls1>, {z in T: <test>})
shatters(<cls1>, <set1>) implies VCdim(<cls1>) >= |<set1>|
growth(<cls1>, n) <= growth(<cls1>, n + 1)
labelings(fitting(H, u), <set1>) <= labelings(H, <set1>)
VCdim({h, g}) <= 1
0 <= Pr[<happens>] <= 1
Pr[<happens1>] + Pr[not (<happens1>)] = 1
Pr[(<happens1>) or (<happens2>)] <= Pr[<happens1>] + Pr[<happens2>]
E[indicator(<happens1>)] = Pr[<happens1>]
E[<stat1> + <stat2>] = E[<stat1>] + E[<stat2>]
E[Rhat(<hyp1>)] = R(<hyp1>)
R(<hyp1>) = P[z, o: (z in <hyp1>) != o]
R(h) + R(opposite(h)) = 1
abs(R(h) - R(g)) <= P[z: h(z) != g(z)]
P[z, o: <fresh1> and <fresh2>] <= P[z, o: <fresh1>]
Pr[forall i in 1..m: h(x[i])] = P[z: h(z)]^m
Pr[y[1]] = P[z, o: o]
Pr[Rhat(seen) <= 1] = 1
under(uniform({u, v}, <hyp1>): R(<hyp1>)) = 0
under(<dist1>: E[mistakes(h)]) = m*under(<dist1>: R(h))
under(<dist>: R(g) + rho) >= R(h)
forall S in samples: Rhat(<out>) <= 1
forall D in distributions: E[Rhat(h)] = R(h)
exists D in distributions: R(h) = 0
exists l in learners: Pr[l(S) = h] = 1
"""
GUESSES = """
<num> <rel> <num>
sum(i in 1..<top>: <term1>) <rel> sum(i in 1..<top>: <term1>)
(forall i in 1..n: <term1> <rel> <c>) implies sum(i in 1..n: <term1>) <rel> <c>
exists i in 0..n: <term> <rel> <num>
|<set>| <rel> |<set>|
<set> subset <set>
sum(z in <set>: <weight1>) <rel> sum(z in <set>: <weight1>)
min(z in <set>: <weight>) <rel> <num>
(forall z in <set>: <test>) implies (exists z in <set>: <test>)
labelings(<cls>, <set>) <rel> labelings(<cls>, <set>)
shatters(<cls>, <set>) implies shatters(<cls>, <set>)
VCdim(<cls>) <rel> <d>
growth(<cls>, <d>) <rel> <count>
Pr[<happens>] <rel> Pr[<happens>]
E[<stat>] <rel> E[<stat>]
P[z, o: <fresh>] <rel> R(<hyp>)
under(<dist>: R(h) - rho) <rel> 0
under(<dist>: Pr[<happens1>]) <rel> Pr[<happens1>]
forall D in distributions: R(h) <rel> rho
Pr[err <rel> Rhat(h)] = 1
"""
# Their names range over finite sets, so the oracle can try every world.
FINITE = """
<whole> <rel> <whole>
<whole> <rel> <count>
<whole> <rel> <d> or <whole> <rel> <whole>
forall k in <small>: exists l in <small>: k <rel> l
shatters(<table>, <small>) implies <whole> <rel> <d>
<small> subset <small> or <whole> <rel> <d>
"""
# The line that a name calls for. Each stands after those that it uses.
NEEDS = {
    "total": "define total(l in sequences, k) = sum(i in 1..k: l[i])",
    "clipped": "define clipped(k) = if k < 0 then 0 else min(k, 1)",
    "both": "define both(B subset X, C subset X) = {z in B: z in C}",
    "without": "define without(B subset X, l in X) = {z in B: z != l}",
    "opposite": "define opposite(l in hypotheses) = {z in X: not l(z)}",
    "fitting": "define fitting(C in classes, z in X) = {l in C: l(z)}",
    "mistakes": "define mistakes(l in hypotheses) = sum(i in 1..m: indicator(l(x[i]) != y[i]))",
    "seen": "define seen = {z in X: exists i in 1..m: y[i] and z = x[i]}",
    "Pr|E|P|R|Rhat|S|rho": "  given X",
    **{word: f"  assume {word} in sequences" for word in "ab"},
    **{word: f"  assume {word} in X" for word in "uv"},
    **{word: f"  assume {word} subset X; finite({word})" for word in "TU"},
    **{word: f"  assume {word} in R^2" for word in "pr"},
    **{word: f"  assume {word} in hypotheses" for word in "hg"},
    **{word: f"  assume {word} in classes" for word in "HG"},
    "n": "  assume n in N",
    "t": "  assume t in R",
    "q": "  assume q in R -> R",
    "w": "  assume w in X -> R",
    "A": "  assume A in learners",
    "Q": "  assume Q in distributions",
    "j": "  assume j in 0..2",
    "L": "  assume L subset 1..3",
    "rho": "  let rho = R(h)",
    "err": "  let err = Rhat(h)",
}


def in_general(patterns, rng):
    formula = expand(rng.choice(patterns.strip().splitlines()), rng, {}, GRAMMAR | TERMS)
    used = formula + " h" * bool(re.search(r"\b(rho|err)\b", formula))
    lines = [line for words, line in NEEDS.items() if re.search(rf"\b({words})\b", used)]
    definitions, given, assumptions, lets = (
        [line for line in lines if line.split()[0] == word] for word in ("define", "given", "assume", "let")
    )
    if rng.random() < 0.2:
        assumptions = [f"  assume {part}" for line in assumptions for part in line[9:].split("; ")]
        rng.shuffle(assumptions)
    return "\n".join([*definitions, "claim case", *given, *assumptions, *lets, f"  show {formula}\n"])
