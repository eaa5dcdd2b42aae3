"""Models: dense layers, an author's own entries, activations, losses and optimisers."""
