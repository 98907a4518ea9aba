"""A card's reasons, workbook and figures against other programs: python benchmarks/validation.py [SAMPLES [FILE ...]]

It uses LibreOffice (soffice) and OptBinning where they are installed, and exits with 1 if either disagrees.
"""

import shutil
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from common import DATA, show
from scipy.stats import norm
from spreadsheets import in_libreoffice

from wekaseco import Model, learn, read_table, to_frame
from wekaseco.rules.discrimination import discrimination

ROWS = 300  # of each table, in the workbook and for the reasons
SAMPLES = [(20, 200, 1.0), (30, 300, 1.5), (40, 2000, 2.5), (200, 200, 0.5), (500, 5000, 1.5)]


def workbook_errors(model: Model, rows: pd.DataFrame) -> int:
    sheet = in_libreoffice(model, rows)
    label = model.rules[-1].label
    is_right = sheet["points"].to_numpy() == model.points(rows)
    is_right &= np.isclose(
        sheet[f"p({label})"], model.predict_proba(rows)[:, model.classes.index(label)], atol=1e-12
    )
    return int((~(is_right & (sheet["predicted"].to_numpy() == model.predict(rows)))).sum())


def optbinning_gap(model: Model, training: pd.DataFrame, rows: pd.DataFrame, name: str) -> float:
    """The largest difference in Gini, in a characteristic's stability, and in its WoE and information value."""
    from optbinning import OptimalBinning
    from optbinning.binning.metrics import jeffrey
    from optbinning.metrics.classification import gini

    label = model.rules[-1].label
    figures = model.validate(rows)
    risks = model.predict_proba(rows)[:, model.classes.index(label)]
    gaps = [gini((rows[name] == label).to_numpy(dtype=int), risks) - figures["gini"]]
    stability = {own["characteristic"]: own["stability"] for own in figures["characteristics"]}
    covers = [model.covers(own) for own in (training, rows)]
    for column, lines in model.to_frame().groupby("characteristic"):
        if lines["shape"].fillna("").any():
            continue  # a slope or a lookup is judged in pools, which OptBinning does not have
        then, now = (own[:, lines.index].mean(axis=0) for own in covers)
        if then.all() and now.all():
            gaps.append(jeffrey(now, then, return_sum=True) - stability[column])
        if not lines["rate"].between(0, 1, inclusive="neither").all():
            continue  # it leaves out a band of one class
        splits = np.arange(len(lines) - 1) + 0.5
        binning = OptimalBinning(
            user_splits=splits, user_splits_fixed=[True] * len(splits), monotonic_trend=None
        )
        binning.fit(covers[0][:, lines.index].argmax(axis=1), (training[name] == label).to_numpy(dtype=int))
        table = binning.binning_table.build()
        gaps += [
            *(table["WoE"][: len(lines)] - lines["woe"].to_numpy()),
            binning.binning_table.iv - lines["information_value"].iloc[0],
        ]
    return float(np.abs(gaps).max())


def reason_counts(model: Model, training: pd.DataFrame, rows: pd.DataFrame) -> list[int]:
    """Of flagged rows: how many there are, have no reason, and have one whose column has no better training value."""
    code = model.classes.index(model.rules[-1].label)
    flagged = rows[model.predict(rows) == model.classes[code]][:ROWS]
    codes = model.reason_frame(flagged).filter(like="code")
    risks = model.predict_proba(flagged)[:, code]
    is_false = np.zeros(len(flagged), dtype=bool)
    for column in set(codes.to_numpy().ravel()) & set(rows):
        values = training[column].dropna().drop_duplicates().sort_values()
        values = values[:: 1 + len(values) // 1000]
        tried = flagged.loc[flagged.index.repeat(len(values))].assign(
            **{column: np.tile(values, len(flagged))}
        )
        least = model.predict_proba(tried)[:, code].reshape(len(flagged), -1).min(axis=1)
        is_false |= (codes == column).any(axis=1).to_numpy() & (least >= risks)
    return [len(flagged), int((codes["code 1"] == "").sum()), int(is_false.sum())]


def coverage(positives: int, negatives: int, distance: float, samples: int) -> float:
    draw = np.random.default_rng(1)
    positive = np.arange(positives + negatives) < positives
    weights = np.ones(len(positive))
    found = (
        discrimination(draw.normal(size=len(positive)) + distance * positive, positive, weights)
        for _ in range(samples)
    )
    return float(np.mean([own.auc_low <= norm.cdf(distance / 2**0.5) <= own.auc_high for own in found]))


def main(samples: str = "4000", *paths: str) -> int:
    warnings.simplefilter("ignore")
    lines = []
    is_wrong = False
    for path in map(Path, paths or sorted((DATA / "field").iterdir())):
        table = read_table(path)
        name = table.header.class_attribute.name
        frame = to_frame(table).sample(frac=1, random_state=1).reset_index(drop=True)
        training, rows = frame[::2], frame[1::2]
        rarer = training[name].value_counts().idxmin()
        model = learn(
            training[[*frame.columns.drop(name), name]], "scorecard --scale 600:50:20", costs={rarer: 5}
        )
        errors = workbook_errors(model, rows[:ROWS]) if shutil.which("soffice") else None
        gap = optbinning_gap(model, training, rows, name) if find_spec("optbinning") else None
        counts = reason_counts(model, training, rows)
        is_wrong |= bool(errors) or (gap or 0) > 1e-9 or any(counts[1:])
        lines.append(
            [
                path.name,
                *map(str, counts),
                "-" if errors is None else str(errors),
                "-" if gap is None else f"{gap:.0e}",
            ]
        )
    header = [
        "table",
        "flagged rows",
        "without a reason",
        "with a false one",
        "wrong in LibreOffice",
        "gap to OptBinning",
    ]
    show("Cards of half the rows, on the others", header, lines)
    lines = [
        [
            *map(str, sizes),
            f"{norm.cdf(distance / 2**0.5):.3f}",
            f"{coverage(*sizes, distance, int(samples)):.1%}",
        ]
        for *sizes, distance in SAMPLES
    ]
    show("The AUC's interval", ["rows of the class", "others", "true AUC", "covered"], lines)
    return int(is_wrong)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
