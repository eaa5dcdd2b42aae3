"""Formulas that more than one framework needs."""


def softplus(z: str) -> str:
    """ln(1 + e^z), which never overflows. With max(0, z), its slope at 0 would be lost."""
    return f"(({z} + abs({z})) / 2 + ln(1 + exp(-abs({z}))))"
