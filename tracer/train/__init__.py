"""Training in floats, by the same rules that the paper shows."""
