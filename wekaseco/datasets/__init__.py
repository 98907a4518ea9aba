"""The classic public data sets: where they are, and how to fetch them. No rows are kept here."""
