"""Smooth a model's probabilities without learning again: python examples/probabilities.py"""

from pathlib import Path

import wekaseco

loans = Path(__file__).parent / "data" / "loans.arff"

model = wekaseco.learn(loans, "jrip -P")
print(model, model.with_probability("m:5"), sep="\n\n", end="\n\n")

learners = ["seco", "seco --probability m:5", "seco -U --probability m:5 --vote mean"]
print(wekaseco.compare(loans, learners).to_frame()[["learner", "weighted_auc", "brier", "log_loss"]])
