"""Judging answers, naming slips and giving hints."""
