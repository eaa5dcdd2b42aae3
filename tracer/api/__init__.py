"""What Python programs and notebooks use: `tracer.trace`, `tracer.load` and their result."""
