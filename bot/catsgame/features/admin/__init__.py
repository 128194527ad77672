"""A server's settings, stopping its games, and tidying its finished boards."""
