"""From a user's wish for a decision to the one that a model keeps."""
