"""Discord: commands and presses in, messages out."""
