"""Other programs' models, as rule sets."""
