"""Random claims, as text. Many are near a law, since only a claim that is nearly true tempts a prover."""

import re

from .oracle.syntax import BUILT_IN

# In a pattern, `<KIND>` is a new choice each time, and `<KIND1>` is the same throughout the claim.
GRAMMAR = {
    "rel": "<= | <= | >= | >= | < | > | = | !=",
    "near": "<= | >= | = | = | < | >",
    "le": "<= | <= | <= | <",
    "ge": ">= | >",
    "c": "0 | 1 | 1 | 2 | 2 | 3 | (1/2) | (-1) | (-2) | (1/3) | 0.1",
    "v": "x | x | y | n",
    "a": "<v> | <v> | <v> | <v> | <c> | (<v> - <c>) | (-<v>) | (<v>*<v>)",
    "t": "<a> | <a> | <a> | (<t> + <a>) | (<a> - <t>) | (<a>*<t>) | (<t>/<a>) | (<a>^<c>) | (<c>^<a>) | "
    "(<a>^<a>) | <f>(<t>) | <f>(<a>) | min(<a>, <t>) | max(<t>, <a>) | sum(i in <c>..n: <s>) | binom(n, <k>)",
    "f": "exp | log | sqrt | abs | ceil | floor | log2",
    "s": "1 | i | x | (i*x) | (i^2) | (1/i) | (x^i) | ((-1)^i) | binom(n, i)",
    "k": "0 | 1 | 2 | n | n - 1 | n + 1",
    "x": "x > 0 | x >= 0 | 0 < x < 1 | 0 <= x <= 1 | x >= 1 | x < 0 | x != 0 | x in R | "
    "x in Z | x = 0 | x > -1",
    "y": "y > 0 | y >= 0 | y >= x | y > x | y in R | y in Z | y in {-1, 1} | y <= 0 | y > 1",
    "n": "n in N | n in N | n in N; n >= 1 | n in Z | n in 0..3 | n > 0",
    "law": "(<a1>^<a2>)^<a3> <near> <a1>^(<a2>*<a3>) | <a1>^<a2>*<a1>^<a3> <near> <a1>^(<a2> + <a3>) | "
    "(<a1>*<a2>)^<a3> <near> <a1>^<a3>*<a2>^<a3> | sqrt(<a1>^2) <near> <a1> | sqrt(<t1>)^2 <near> <t1> | "
    "log(<a1>*<a2>) <near> log(<a1>) + log(<a2>) | log(<a1>^<a2>) <near> <a2>*log(<a1>) | "
    "exp(log(<t1>)) <near> <t1> | <t1>/<t1> <near> 1 | 0*<t> = 0 | <t1> = <t1> | 0^<a> <rel> <c> | "
    "<a>^0 <near> 1 | (-1)^<a> <rel> <c> | <a>^<a> <ge> 0 | 1 + <t1> <le> exp(<t1>) | "
    "log(<t1>) <le> <t1> - <c> | ceil(<t1>) <le> <t1> + <c> | floor(<t1>) <near> <t1> | "
    "ceil(<a1> + <a2>) <near> ceil(<a1>) + ceil(<a2>) | floor(-<a1>) <near> -ceil(<a1>) | "
    "(1 - x)^n <le> exp(-x*n) | (1 + x)^n <ge> 1 + n*x | <f1>(x) <le> <f1>(y) | x^<a1> <le> y^<a1> | "
    "<a1>^x <le> <a1>^y | <a1>/y <le> <a1>/x | sum(i in <c>..n: <a1>) <near> n*<a1> | "
    "sum(i in <c>..n: <s>) <ge> 0 | sum(i in 0..n: <s1>) <near> sum(i in 1..n: <s1>) | "
    "sum(i in 0..<k>: binom(n, i)) <near> 2^n | binom(n, <k>) <rel> <a> | <f>(<t>) <ge> <c>",
    "atom": "<t> <rel> <t> | <a> <rel> <c> | <t> <rel> <c> | <a> in Z | <law>",
    "real": "<law> | <law> | <law> | <law> | <atom> | <atom> | <a> <rel> <c> or <atom> | not (<atom>) | "
    "<a> <rel> <c> implies <law> | <law> and <atom> | forall z <ge> <c>: <a>*z <rel> <a> | "
    "exists z in 0..2: <t> <rel> z",
    "link": "<atom1> or not (<atom1>) | <t1> <rel> <t2> or <t1> <rel> <t2> | <law> | "
    "<a1>*(<a2>/<a1>) = <a2> | "
    "<a1> <rel> <a2> implies <f1>(<a1>) <rel> <f1>(<a2>) | <a1>^<c> <rel> <a1>*<a1> | <a> <rel> <c> | "
    "<a1>/<a2> <rel> <c> implies <a1> <rel> <c>*<a2> | min(<a1>, <a>) <rel> max(<a1>, <a>) | "
    "abs(<a1>) <rel> <a1> | <a1> in Z implies <a1> <rel> 0 or <a1> <rel> 1 | <a>/<c> <rel> <a>/<c> | "
    "sum(i in 0..n: <s>) = sum(i in 0..n: <s>) | x = y implies sum(i in 0..2: x*i) = sum(i in 0..2: <v>*i)",
    "h": "h | h | erm | erm | best",
    "level": "eps | eps | 0 | 1/2 | 1",
    "risk": "R(<h>) | Rhat(<h>) | Rhat(<h>) | R(<h1>) - Rhat(<h1>) | abs(R(<h1>) - Rhat(<h1>))",
    "event": "<risk> <rel> <level> | <risk> <rel> <level> | <risk> <rel> <risk> | Rhat(<h>) = 0 | "
    "(exists g in H: R(g) <ge> eps and Rhat(g) = 0) | (forall g in H: Rhat(g) <rel> <level>)",
    "factor": "1 | 1 | 2 | abs(1/2) | size | 2*size",
    "chance": "Pr[<event>] <rel> <level> | Pr[<event>] <le> Pr[<event>] | E[<risk>] <near> E[<risk>] | "
    "Pr[<event1> or <event2>] <near> Pr[<event1>] + Pr[<event2>] by union_bound | "
    "Pr[<event1> and <event2>] <near> Pr[<event1>] by inclusion | "
    "Pr[<event1> and <event2>] <le> Pr[<event1>]*Pr[<event2>] by independence | "
    "Pr[<risk1> <rel> eps] <near> 1 - Pr[<risk1> <rel> eps] by complement | "
    "Pr[not (<event1>)] <near> 1 - Pr[<event1>] by complement | "
    "Pr[Rhat(<h1>) = 0] <near> (1 - R(h))^m by independence | E[Rhat(<h1>)] <near> E[R(<h1>)] | "
    "Pr[<risk1> <ge> eps] <le> E[<risk1>]/eps by markov | "
    "Pr[<risk> <ge> eps] <le> <factor>*exp(-<speed>*m*eps^2) by hoeffding | "
    "Pr[R(<h1>) - Rhat(<h1>) <ge> eps] <le> <factor>*exp(-<speed>*m*eps^2) by hoeffding | "
    "Pr[R(<h1>) <ge> eps and Rhat(<h1>) = 0] <le> <factor>*(1 - eps)^m by independence | "
    "Pr[Rhat(erm) <rel> Rhat(<h>)] = 1 | Pr[R(<h>) <rel> R(<h>)] = 1 by inclusion",
    "speed": "1 | 2 | 2 | 3 | 8",
    "eps": "0 < eps < 1 | eps > 0 | eps > 0 | 0 <= eps <= 1 | eps in R",
    "given": "finite H | finite H, realizable",
    "p": "-2 | -1 | 0 | 0 | 1 | 2 | 3 | 1/2",
    "score": "a*x - b | x - a | x - b | a*x | a*x^2 + b*x | a*x + b*x^2 - 1 | abs(x) - a | a*(x - 1) + b",
    "cut": "<score> <rel> 0",
    "body": "<cut> | <cut> | <cut> and <cut> | <cut> or <cut> | not (<cut> and <cut>)",
    "where": "a in {-1, 1} | a in 0..2; b in {<p>, <p>} | a > 0 | a <= b | a != 0 | b >= 0 | a = 1",
    "domain": "x in {<p>, <p>, <p>} | x in -1..2 | x in {0, 1}",
    "line": "(x) -> <body> | (x) -> <body> where <where>",
    "plane": "(x, y) -> a*x + b*y <rel> <c> | (x, y) -> x <rel> a and y <rel> b | "
    "(x, y) -> a*x <rel> y or b*y <rel> x | " + " | ".join(n for n in BUILT_IN if "(x, y) " in BUILT_IN[n]),
    "on_line": "<line> | <line> | <line> | thresholds | intervals | interval_unions(2) | polynomials(2)",
    "points": "<p> | <p>, <p> | <p>, <p>, <p> | -1, 0, 1, 2",
    "pairs": "(<p>, <p>), (<p>, <p>) | (<p>, <p>), (<p>, <p>), (<p>, <p>) | "
    "(0, 0), (1, 1), (2, 2), (<p>, <p>)",
    "count": "1 | 2 | 3 | 4 | 4 | 6 | 7 | 8",
    "d": "0 | 1 | 1 | 2 | 2 | 3",
    "class": "labelings(<on_line>, {<points>}) <rel> <count> | labelings(<plane>, {<pairs>}) <rel> <count> | "
    "shatters(<on_line>, {<points>}) | not shatters(<plane>, {<pairs>}) | VCdim(<on_line>) <rel> <d> | "
    "VCdim((x) -> <body> where <where>; <domain>) <rel> <d> | growth(<on_line>, <d>) <rel> <count> | "
    "growth((x) -> <body> where <domain>, <d>) <rel> <count>",
}


def expand(pattern, rng, kept, grammar=GRAMMAR):
    def choose(match):
        if match[0] in kept:
            return kept[match[0]]
        text = expand(rng.choice(grammar[match[1]].split(" | ")), rng, kept, grammar)
        return kept.setdefault(match[0], text) if match[2] else text

    return re.sub(r"<([a-z_]+)(\d?)>", choose, pattern)


def about_numbers(kind, rng):
    formula = expand(f"<{kind}>", rng, {})
    ranges = [expand(f"<{name}>", rng, {}) for name in "xyn" if re.search(rf"\b{name}\b", formula)]
    return "claim case\n" + "".join(f"  assume {text}\n" for text in ranges) + f"  show {formula}\n"


def about_chances(rng):
    step = expand("<chance>", rng, {}).replace("size", "|H|")
    formula, by, _ = step.partition(" by ")
    head = expand("claim case\n  given <given>\n  assume h in H; <eps>\n", rng, {})
    return f"{head}  show {formula}\n" + (f"  proof\n    have step: {step}\n" if by else "")


def about_classes(rng):
    return f"claim case\n  show {expand('<class>', rng, {})}\n"
