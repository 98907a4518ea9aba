"""The tables that show a comparison."""
