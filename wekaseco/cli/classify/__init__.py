"""`wekaseco LEARNER`: learn from one file, and evaluate as Weka does."""
