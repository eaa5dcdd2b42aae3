"""What the second process does. Formula trees come in and go out; sympy is never handed text."""
