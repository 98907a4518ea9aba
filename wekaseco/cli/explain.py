"""`wekaseco explain`."""

from dataclasses import replace

from wekaseco.cli.shared.experiment_options import FOLDS, SEED
from wekaseco.cli.shared.model_input import NEW_DATA, model_and_path
from wekaseco.cli.shared.reading_options import read_options
from wekaseco.cli.shared.usage import Command
from wekaseco.data import Table
from wekaseco.data.folds import stratified_folds
from wekaseco.evaluation.stability import recurrences
from wekaseco.exchange.matching import matched
from wekaseco.formats.models.words import format_class, format_weight
from wekaseco.formats.tables.by_name import read_table
from wekaseco.formats.text_tables import TextTable, as_plain, figure
from wekaseco.learners.registry import make_learner, names_no_file
from wekaseco.model import Model, match
from wekaseco.rules.figures import concentration, performance
from wekaseco.support.errors import OptionError
from wekaseco.support.options import Option, Parsed, check_range, integer

COMMAND = Command(
    "explain",
    "MODEL FILE [options]",
    "Show each rule's coverage and precision on a file, or the rules behind one row's prediction.",
    (
        Option(
            "--row", "rows", "Explain this row, counted from 1. Give any number.", "N", integer, repeats=True
        ),
        Option(
            "--stability",
            "stability",
            "Learn again on the file's folds, and count how often a like rule turns up.",
        ),
        Option(
            "-W",
            "learner",
            "The learner for that (default: the one that made the model).",
            '"LEARNER OPTIONS"',
        ),
        FOLDS,
        SEED,
        *NEW_DATA,
    ),
    (
        "wekaseco explain loans.json examples/loans.csv --row 2",
        "wekaseco explain loans.json examples/loans.csv --stability",
    ),
)


def run(words: list[str]) -> int:
    parsed = COMMAND.parse(words)
    relearns = bool(parsed.values.keys() & {"stability", "learner", "folds", "seed"})
    if relearns and "rows" in parsed.values:
        raise OptionError("--row explains rows, and --stability the model; ask for one at a time")
    model, path = model_and_path(parsed, "explain")
    table = read_table(path, read_options(parsed), like=model.rule_set.header)
    if "rows" in parsed.values:
        for row in parsed.values["rows"]:
            check_range("--row", row, 1, len(table), whole=True)
        print("\n\n".join(model.explain(table, row - 1) for row in parsed.values["rows"]))
        return 0
    shown = _performance_table(model, table)
    print(as_plain(_with_stability(shown, model, table, parsed) if relearns else shown))
    return 0


def _performance_table(model: Model, table: Table) -> TextTable:
    rule_set = model.rule_set
    matching = match(table, rule_set, with_class=True)
    figures = performance(rule_set, matching)
    expected = [
        shares[head] for shares, head in zip(rule_set.unweighted_distributions, rule_set.heads, strict=True)
    ]
    rows = [
        [f"{number}. {rule.text}", rule.label, figure(probability, 3), format_weight(covered)]
        + [figure(share, 3) for share in shares]
        for number, (rule, probability, covered, *shares) in enumerate(
            zip(model.rules, expected, *figures, strict=True), 1
        )
    ]
    header = ["rule", "class", "probability", "rows", "coverage", "precision"]
    meaning = "probability: what the model expects that to be"
    if model.rule_set.points is not None:
        header[2:3] = ["points", "rate"]
        meaning = "rate: that share in training"
        for row, rule in zip(rows, model.rules, strict=True):
            row.insert(2, f"{rule.points:+}")
    which = "that reach the rule and fit it" if model.rule_set.is_list else "that fit the rule"
    note = (
        f"rows: those of this file {which}; coverage: their share of the file.\n"
        f"precision: the share of them that has the rule's class; {meaning}."
    )
    if rule_set.subject is not None:
        header += ["rate", "lift"]
        for row, rate, lift in zip(rows, *concentration(rule_set, rule_set.subject, matching), strict=True):
            row += [figure(rate, 3), figure(lift, 2)]
        subject = format_class(rule_set.header, rule_set.subject)
        note += f"\nrate: the share of them with {subject}; lift: that over its share of the file."
    return TextTable(f"Rules on {table.source}", header, rows, 2, note)


def _with_stability(shown: TextTable, model: Model, table: Table, parsed: Parsed) -> TextTable:
    # A model's note is never trusted to name a file, which could be code.
    text = parsed.values.get("learner") or (model.learner if names_no_file(model.learner) else "")
    if not text:
        raise OptionError('this model does not name a built-in learner; give one with -W "LEARNER OPTIONS"')
    header = model.rule_set.header
    table = matched(table, header, header.positions, with_class=True).for_learning()
    splits = stratified_folds(table, parsed.values.get("folds", 10), parsed.values.get("seed", 1))
    counts = [f"{count}/{len(splits)}" for count in recurrences(model, make_learner(text), table, splits)]
    note = f"\nfolds: how often '{text}' learns a rule that catches much the same rows of the same class."
    rows = [[*row, count] for row, count in zip(shown.rows, [*counts, "-"], strict=True)]
    return replace(shown, header=[*shown.header, "folds"], rows=rows, note=shown.note + note)
