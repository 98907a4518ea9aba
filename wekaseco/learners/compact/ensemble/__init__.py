"""The teacher: bagged rule sets, their vote, and the soft targets made of it."""
