"""What a scorer is told about a batch of candidates, as places in an array of numbers."""

BATCH = 4096

# The heuristic's own parameters come last.
TOTAL_P, TOTAL_N, PARENT_P, PARENT_N, LENGTH, PARAMETERS = range(6)
