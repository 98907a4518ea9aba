"""A user's program for release 0.1.0, which touches every public name. Its argument is loans.csv.

It writes into the current folder. Never edit it: every later release must print `program.txt`.
"""

import sys
import warnings
from pathlib import Path

import pandas as pd
from sklearn.model_selection import cross_val_score

import wekaseco
from wekaseco import Condition, Model, Table, WekasecoError, WekasecoWarning

path = sys.argv[1]
print(isinstance(wekaseco.__version__, str))

# Tables.
table = wekaseco.read_csv(path, ignore=["applied"], class_attribute="outcome")
wekaseco.write_arff(table, "loans.arff")
wekaseco.write_csv(wekaseco.read_arff("loans.arff", class_attribute="last", encoding="utf-8"), "loans.tsv")
frame = wekaseco.to_frame(wekaseco.as_table("loans.tsv"))
X, y = wekaseco.to_numpy(table)
print(isinstance(table, Table), len(table), table.values.shape, table.weights.sum(), frame.shape, X.shape)
print(table.attributes[-1].labels, y[:3].tolist(), wekaseco.to_liac_arff(table)["data"][0])
print(wekaseco.to_instances(table).num_instances, len(wekaseco.as_table(X[:, :1].astype(float), y)))

# A model.
model = wekaseco.learn(table, "seco -H wra", probability="laplace")
first = model.rules[0]
condition = first.conditions[0]
print(isinstance(model, Model), model.size, model.classes, model.learner)
print(condition == Condition(condition.attribute, condition.operator, condition.value))
print(first.text, first.label, first.counts, first.prefix_counts.tolist(), round(first.probabilities[0], 9))
print(model.predict(frame)[:4].tolist(), model.predict_proba(frame)[0].round(9).tolist())
print(model.apply(frame)[:8].tolist(), model.covers(frame).sum(axis=0).tolist())
print(model.to_frame()["rows"].tolist(), model.to_frame(frame)["precision"].round(6).tolist())
print(first.label in model.explain(frame, 0), model.recount(table, rules=[0]).size)
print(model.with_probability("m:5", shrinkage=True).predict_proba(frame)[0].round(9).tolist())
print(wekaseco.learn(table, "cn2 -U").with_vote("mean").predict_proba(frame)[0].round(9).tolist())
print(wekaseco.parse_rules(str(model), table) == model)
model.save("model.json")
print(wekaseco.load_model("model.json") == model)
print("CASE" in model.export("sql", rule_number=True), "PMML" in model.export("pmml", "model.pmml"))
exported = {}
exec(model.export("python"), exported)
print(exported["predict"](frame.iloc[0].to_dict()))

# Estimators.
features = pd.read_csv(path, parse_dates=["applied"])
outcome = features.pop("outcome")
folds = wekaseco.WekaStratifiedKFold(3, random_state=2)
for classifier in (
    wekaseco.SeCoClassifier("correlation", beam_width=2, max_rules=4),
    wekaseco.CN2Classifier(significance=0.01, unordered=True),
    wekaseco.RipperClassifier(folds=4, class_weight=None),
    wekaseco.JRipClassifier(folds=4),
):
    print(cross_val_score(classifier, features, outcome, cv=folds).round(6).tolist())
    classifier.fit(features, outcome)
    print(classifier.classes_.tolist(), len(classifier.rules_), classifier.apply(features)[:5].tolist())
    print(classifier.covers(features).shape, classifier.feature_importances_.round(6).tolist())
compact = wekaseco.CompactRuleClassifier(penalty=2, max_conditions=3).fit(features, outcome)
print(
    compact.score(features, outcome) > 0.8, compact.predict_proba(features).shape, compact.model_.size[0] > 1
)

# A comparison.
comparison = wekaseco.compare(
    [path], {"ours": "seco", "ripper": "ripper"}, folds=3, seed=2, baseline="ripper"
)
print([(result.learner, result.correct, result.rules) for result in comparison.results], comparison.failures)
print(comparison.to_frame()["accuracy"].round(6).tolist(), "ours" in str(comparison))
print("ours" in comparison.to_markdown(), "ours" in comparison.to_latex())
comparison.to_csv("results.csv")
comparison.to_arff("results.arff")
wekaseco.write_report(comparison, "report.html")
print(sorted(file.name for file in Path().iterdir()))

# Errors and warnings.
try:
    wekaseco.read_arff("absent.arff")
except WekasecoError as error:
    print("absent.arff" in str(error))
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    wekaseco.parse_rules("if income < 0", table)
print([issubclass(warning.category, WekasecoWarning) for warning in caught])
