"""From a user's cut-off, share or costs to the decision that a model keeps."""
