"""Hints, reviews, the analysis of pasted games, and shared games."""
