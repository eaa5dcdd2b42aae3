"""Judging answers, naming slips, and marking a class."""
