"""Algebra. Only `sympy_side` imports sympy, and it runs in a second process, through `ask`."""
