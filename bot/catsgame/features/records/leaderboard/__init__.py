"""Who is best in a server: of all time, or in one season."""
