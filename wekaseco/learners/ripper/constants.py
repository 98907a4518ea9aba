"""RIPPER's constants, from Cohen's "Fast Effective Rule Induction" unless Weka is named."""

EPSILON = 1e-6  # Weka takes numbers as equal if they are closer than this
SURPLUS_BITS = 64  # rules are added until the description is this much longer than the shortest so far
MAX_ERROR_RATE = 0.5  # a rule that errs this often is no better than none
REDUNDANCY_FACTOR = 0.5  # a rule's bits are halved, since many attributes say the same
