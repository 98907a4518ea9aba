"""Files and text: tables, models, cost matrices, and tables of results."""
