"""The one search: coding columns, counting, listing candidates, the beam, and covering."""
