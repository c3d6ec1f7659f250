"""Random claims about vectors, sequences, recursions, products, series and convex functions."""

import re

from .inventing import GRAMMAR, expand

# Every term here is defined wherever the lines in NEEDS hold, so a law may hold any of them.
TERMS = {
    "dim": "d | d | d | 2 | 3",
    "vec": "u | u | v | v | (u + v) | (u - v) | (s*u) | (v/2) | (-u) | g[n] | g[1] | w[n] | w[2] | step(v) | "
    "sum(i in 1..n: g[i]) | (if s > 0 then u else v)",
    "size": "norm(<vec>) | norm(<vec>, 1) | norm(<vec>, inf) | (norm(<vec>)^2)",
    "p": "1 | 2 | inf",
    "num": "s | <c> | u[1] | v[<dim1>] | dot(<vec>, <vec>) | <size> | <size> | c[n] | c[2] | W(n) | (n!) | "
    "prod(i in 1..<top>: <term>)",
    "term": "a[i] | a[i] | b[i] | i | 2 | s | (1 - b[i]) | (a[i]*b[i]) | a[i + 1] | c[i] | norm(g[i])",
    "top": "n | n | 0 | 2 | 3 | n + 1",
    "next": "c[t] + 1 | 2*c[t] | c[t] + t | c[t] + a[t] | s*c[t] + 1 | c[t]*b[t] | 1 - c[t] | abs(c[t] - 2)",
    "tail": "(1/2^k) | (1/(k*(k + 1))) | (b[k]/2^k) | indicator(k <= 2) | (1/3^k)",
    "odd": "<tail> | <tail> | (1/k) | ((-1)^k) | a[k] | (1/(k - 1)) | 0",
    "set": "L | M | {1, 2} | {n} | (L union M) | (L intersect M) | {k in L: k > 1}",
}
LAWS = """
norm(<vec1> + <vec2>)^2 = norm(<vec1>)^2 + 2*dot(<vec1>, <vec2>) + norm(<vec2>)^2
dot(<vec1>, <vec2>) = dot(<vec2>, <vec1>)
dot(s*<vec1> - <vec2>, u) = s*dot(<vec1>, u) - dot(<vec2>, u)
2*dot(<vec1>, <vec2>) <= norm(<vec1>)^2 + norm(<vec2>)^2
dot(<vec1>, <vec2>) <= norm(<vec1>)*norm(<vec2>)
norm(<vec1> + <vec2>, <p1>) <= norm(<vec1>, <p1>) + norm(<vec2>, <p1>)
norm(<vec1>, inf) <= norm(<vec1>, 1)
norm(<vec1>, 1) = sum(i in 1..<dim1>: abs(<vec1>[i]))
abs(u[1]) <= norm(u, <p>)
<size> >= 0
<vec1> + <vec2> - <vec1> = <vec2>
u = v iff norm(u - v, 1) = 0
u = v implies F(u) = F(v)
(u + s*v)[<dim1>] = u[<dim1>] + s*v[<dim1>]
dot(u, sum(i in 1..<top1>: g[i])) = sum(i in 1..<top1>: dot(u, g[i]))
w[n + 1] = w[n] - s*g[n]
w[2] = -s*(g[0] + g[1])
norm(w[n + 1])^2 = norm(w[n])^2 - 2*s*dot(w[n], g[n]) + s^2*norm(g[n])^2
step(<vec1>) + s*u = <vec1>
sum(i in 1..n: c[i + 1] - c[i]) = c[n + 1] - c[1]
A[n + 2] = A[n + 1] + A[n] + n + 2
A[4] = 14
P[n + 1] + Q[n + 1] = 2*P[n]
P[2] = 2 and Q[2] = 2*s
z[n + 1][1] = z[n][1]*b[n + 1]
z[2][2] = 2*b[2]*b[3]
W(n + 1) = W(n) + a[n + 1]
sum(i in 1..2: W(i)) = 2*a[1] + a[2]
forall s in {1, 2}: mix(s, 0) = s*r
prod(i in 1..n + 1: a[i]) = prod(i in 1..n: a[i])*a[n + 1]
prod(i in 1..<top1>: <term1>*<term2>) = prod(i in 1..<top1>: <term1>)*prod(i in 1..<top1>: <term2>)
prod(i in 1..0: <term>) = 1
prod(i in 1..n: s) = s^n
0 <= prod(i in 1..<top>: b[i]) <= 1
prod(i in 1..<top1>: 1 - b[i]) <= exp(-sum(i in 1..<top1>: b[i]))
(n + 1)! = (n + 1)*n!
n! = prod(i in 1..n: i)
n! >= 1
sum(k in 1..inf: <tail1>) >= sum(k in 1..2: <tail1>)/2
sum(k in N: 1/2^k) >= 1
convex(F) implies F(((u + v)/2)) <= (F(u) + F(v))/2
convex(q) implies q(1) <= (q(0) + q(2))/2
lipschitz(F, r) implies F(u) - F(v) <= r*norm(u - v)
lipschitz(q, r) implies abs(q(s) - q(0)) <= r*abs(s)
subgradient(v, F, u) implies F(0) >= F(u) - dot(v, u)
subgradient(r, q, s) implies q(s + 1) >= q(s) + r
(<set1> intersect <set2>) subset (<set1> union <set2>)
n in (<set1> union <set2>) iff n in <set1> or n in <set2>
|<set1> union <set2>| + |<set1> intersect <set2>| = |<set1>| + |<set2>|
"""
# Some of these are undefined.
GUESSES = """
<num> <rel> <num>
<size> <rel> <size>
dot(<vec1>, <vec2>) <rel> <size>
<vec> = <vec>
<vec> != <vec>
<vec1>[<d>] = <vec1>[1]
0*u[<dim1> + <c>] = 0
0*c[n + <c>] = 0
0*z[1][<d>] = 0
0*(n + <c>)! = 0
c[<d>] <rel> <num>
A[<count>] <rel> A[<d>] + <count>
P[<d>] <rel> Q[<d>]
prod(i in <d>..<top1>: <term1>) <rel> sum(i in 1..<top1>: <term1>)
n! <rel> <count>^n
sum(k in 1..inf: <odd>) <rel> <c>
convex(F) implies F(<vec>) <rel> F(<vec>)
lipschitz(q, <d>) implies q(<c>) <rel> q(<c>) + <d>
|<set>| <rel> |<set>|
<set> subset <set>
"""
# The line that a name calls for. Each stands after those that it uses.
NEEDS = {
    "n": "assume n in N",
    "s": "assume s in R",
    "a": "assume a in N -> R",
    "b": "assume b in N -> [0, 1]",
    "u": "assume u in R^<dim1>",
    "v": "assume v in R^<dim1>",
    "g": "assume g in N -> R^<dim1>",
    "F": "assume F in R^<dim1> -> R",
    "q": "assume q in R -> R",
    "L": "assume L subset 1..3",
    "M": "assume M subset 0..2",
    "w": "iterate w[0] = 0; w[t+1] = w[t] - s*g[t]",
    "c": "iterate c[0] = <c>; c[t+1] = <next>",
    "A": "iterate A[0] = 0; A[1] = 1; A[t] = A[t-1] + A[t-2] + t",
    "P|Q": "iterate P[0] = 1; Q[0] = s; P[t+1] = P[t] + Q[t]; Q[t+1] = P[t] - Q[t]",
    "z": "iterate z[0][i] = i for i in 1..2; z[t+1][i] = z[t][i]*b[t + i] for i in 1..2",
    "W": "let W(k in N) = sum(i in 1..k: a[i])",
    "step": "let step(l in R^<dim1>) = l - s*u",
    "mix": "let mix(k, l) = k*r + l*s",
}


def about_vectors(patterns, rng):
    kept, grammar = {}, GRAMMAR | TERMS
    formula = expand(rng.choice(patterns.strip().splitlines()), rng, kept, grammar)
    # A condition is assumed, so that the oracle looks for worlds in which it holds.
    lines = [f"show {formula}"]
    if re.match("convex|lipschitz|subgradient", formula):
        lines = ("assume " + formula.replace(" implies ", "\nshow ")).splitlines()
    for words, line in reversed(NEEDS.items()):
        if re.search(rf"\b({words})\b", " ".join(lines)):
            lines.insert(0, expand(line, rng, kept, grammar))
    return "claim case\n" + "".join(f"  {line}\n" for line in lines)
