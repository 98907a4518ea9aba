"""The parts of RIPPER, as Weka's JRip has them."""

# Weka takes numbers as equal if they are closer than this.
EPSILON = 1e-6
