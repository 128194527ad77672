"""The opponent and the coach."""
