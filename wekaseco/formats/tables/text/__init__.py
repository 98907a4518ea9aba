"""Cells of text, from a CSV file or a frame, read as numbers, dates or labels."""
