"""Ratings, stats, leaderboards and seasons."""
