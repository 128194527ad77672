"""The rules, as pure values. Standard library only."""
