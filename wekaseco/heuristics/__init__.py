"""What a rule is worth: the published formulas, learned ones, and a user's own."""
