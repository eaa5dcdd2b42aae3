"""What runs beside the arithmetic: a second process, lazy sequences and caches."""
