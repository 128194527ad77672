"""The puzzle verifier. It imports nothing from the generator, nor any engine or search."""
