"""Weka's evaluation, for every learner alike."""
