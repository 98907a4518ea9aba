"""Pictures and pages about models and comparisons."""
