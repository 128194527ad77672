"""Train Ultimate's evaluation from nothing, by self-play."""
