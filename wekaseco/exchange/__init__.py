"""Tables from and to other libraries, and new data matched to a model."""
