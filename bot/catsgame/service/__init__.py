"""What happens to games, in storage and in time. Knows nothing of Discord."""
