"""What runs beside the arithmetic: worker processes, lazy sequences, and the owner of caches."""
