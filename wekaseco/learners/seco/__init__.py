"""Janssen and Fürnkranz's learner, and the parts of it that a user can exchange."""
