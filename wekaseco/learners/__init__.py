"""A file or a folder for each learner, and the registry that names them."""
