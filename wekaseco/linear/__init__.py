"""Sums of terms under a loss: fitting their coefficients, and rounding those to whole points. It knows no rules."""
