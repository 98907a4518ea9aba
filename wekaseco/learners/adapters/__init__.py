"""Learners that others wrote: Weka's, scikit-learn's, a user's own, and rules in a file."""
