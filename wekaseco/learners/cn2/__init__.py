"""Clark and Boswell's CN2."""
