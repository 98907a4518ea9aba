"""Pictures. Each function returns a matplotlib Figure, and `saving` writes it."""
