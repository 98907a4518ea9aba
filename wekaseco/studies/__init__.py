"""Parameter search, and the published studies."""
