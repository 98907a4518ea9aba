"""The one search: counting, rule finding and covering."""
