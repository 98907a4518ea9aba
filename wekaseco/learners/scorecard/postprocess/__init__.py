"""From the rules that the search found to the lines of a card."""
