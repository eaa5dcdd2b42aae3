"""Tables of real examples: read, split into splits and scaled."""
