"""Convolution, pooling, embeddings, norms, attention and recurrence, made of the primitives."""
