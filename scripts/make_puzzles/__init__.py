"""The puzzle generator. docs/puzzles.md describes it."""
