"""The compact learner. docs/compact.md describes the method."""
