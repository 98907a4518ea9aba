"""A model as JSON, as printed text, and as other programs run it."""
