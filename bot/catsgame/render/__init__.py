"""Positions and results as text and pictures. Knows nothing of Discord or the terminal."""
