"""The parts of the compact learner. docs/compact.md describes the method."""
