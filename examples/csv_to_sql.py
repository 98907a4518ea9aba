"""From a spreadsheet export to rules in a database: python examples/csv_to_sql.py"""

import sqlite3
from pathlib import Path

import pandas as pd

from wekaseco import SeCoClassifier

X = pd.read_csv(Path(__file__).parent / "loans.csv", parse_dates=["applied"])
y = X.pop("outcome")

classifier = SeCoClassifier("relative-cost", probability="laplace").fit(X, y)
model = classifier.model_
print(model.to_frame().sort_values("rows", ascending=False).to_string(), end="\n\n")
print(model.explain(X, row=1), end="\n\n")

database = sqlite3.connect(":memory:")
X.to_sql("loans", database)
case = model.export("sql", dialect="sqlite", dates="text")
in_database = [label for (label,) in database.execute(f"SELECT {case} FROM loans")]
database.close()
print(case)
print("The database agrees on every row:", in_database == list(classifier.predict(X)))
