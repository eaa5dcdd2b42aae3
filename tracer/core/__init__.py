"""Tensors, operations, the backward pass, and the arithmetics that evaluate them."""
