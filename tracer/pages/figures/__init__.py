"""What stands beside a pass: the network or the graph, and its matrices."""
