"""What a class is, and the checkers of evidence about labelings and VC dimension.

Reading order: classes, expansion, counting, tables, linear, sine, then the others.
"""
