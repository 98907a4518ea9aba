"""What a table's columns give away before any learning: identifiers, groups and leaks."""
