"""Formats that declare their columns' types and their class, as ARFF does: XRFF, C4.5, KEEL and Orange."""
