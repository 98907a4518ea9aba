"""One page about one model, for a reader who is no statistician."""
