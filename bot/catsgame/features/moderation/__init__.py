"""What a manager can do to a player: bar them, reset their ratings, or void their games."""
