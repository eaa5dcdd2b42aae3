"""How a formula is written down."""
