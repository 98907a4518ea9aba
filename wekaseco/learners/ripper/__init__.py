"""RIPPER, as Weka's JRip has it."""
