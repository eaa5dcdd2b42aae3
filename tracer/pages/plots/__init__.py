"""Curves and decision regions, built up in stages."""
