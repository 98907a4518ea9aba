"""What goes around any learner: a policy before its rules, and a decision after its probabilities."""
