"""A class: its roster, each student's variant, and their marks."""
