"""The engines of the large variants. Importing one loads Numba, so do it late."""
