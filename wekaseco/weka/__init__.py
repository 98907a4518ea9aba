"""The bridge to real Weka."""
