import random
import re
from contextlib import suppress
from math import inf

import pytest
from helpers import EXAMPLES
from helpers.awkward_models import awkward_model

from wekaseco import read_arff, to_frame
from wekaseco.data import Attribute, Header
from wekaseco.formats.models.parser import Written, parse_rules
from wekaseco.formats.models.printer import format_rules
from wekaseco.learners.adapters.written import WrittenRules
from wekaseco.rules import Condition, Estimate, tightest
from wekaseco.rules.prediction import distributions
from wekaseco.support.errors import DataError, collected_warnings

LOANS = read_arff(EXAMPLES / "loans.arff")
EXAMPLE = (EXAMPLES.parent / "loans.rules").read_text(encoding="utf-8")
APRIL = 1680307200000


def fitted(text, table=LOANS, **options):
    with collected_warnings() as warnings:
        return WrittenRules(source="my.rules", rules_text=text, **options).fit(table).rule_set, warnings


def test_printed_rules_read_back():
    for seed in range(200):
        printed, table = awkward_model(seed)
        read, _ = fitted(format_rules(printed), table)
        assert read.bodies == [tightest(body) for body in printed.bodies]
        assert (read.vote, read.estimate) == (printed.vote, printed.estimate)
        if read.bodies == printed.bodies or not printed.estimate.shrinkage:
            assert distributions(read, table).tobytes() == distributions(printed, table).tobytes()


def test_the_example_is_counted_as_a_list():
    expected = [[0, 0] for _ in range(5)]
    for applied, _, income, debt, late, job, housing, purpose, outcome in LOANS.values:
        fits = [job == 3, debt >= 0.45 and housing == 0, late > 2 and income <= 50000]
        expected[[*fits, purpose == 3 and applied >= APRIL, True].index(True)][int(outcome)] += 1
    rule_set, warnings = fitted(EXAMPLE)
    assert [list(rule.counts) for rule in rule_set.rules] == expected
    assert (rule_set.vote, rule_set.estimate, warnings) == ("first", Estimate(), [])


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("7) IF age>=30 THEN outcome==repaid [a: 1] # why", ("age", ">=", 30)),
        ("if age IS missing", ("age", "is missing")),
        ("if housing is not missing then outcome = repaid", ("housing", "is not missing")),
        ("if age <= 30 (or missing)", ("age", "<=", 30, True)),
        ("if housing in {own} (OR Missing)", ("housing", "in", ("own",), True)),
        ("if age > 1", ("age", ">=", 1 + 2**-52)),
        ("if true and age < -Inf", ("age", "<", -inf)),
        ("if applied > 2023-04-01", ("applied", ">=", APRIL + 1)),
        ("if applied <= '2023-04-01 02:00:00.5+02:00'", ("applied", "<=", APRIL + 500)),
        ('if "employment" == "self employed"', ("employment", "=", "self employed")),
        ("if housing In {own,'r\\u{65}nt', own}", ("housing", "in", ("own", "rent"))),
    ],
)
def test_ways_to_write_a_condition(text, condition):
    assert parse_rules(text, LOANS.header, "my.rules").bodies == [(Condition(*condition),)]


def test_lines_classes_and_a_keyword_as_a_label():
    header = Header((Attribute("windy", "nominal", ("TRUE",)), Attribute("play", "nominal", ("no",))), 1)
    written = parse_rules("# a\r\n\rif windy = TRUE\nelse play = no", header, "my.rules")
    assert written == Written(
        [(Condition("windy", "=", "TRUE"),)], [None], [None, "no"], [None, None], [None, None], [3, 4]
    )


def test_options_override_the_legend():
    text = format_rules(fitted(EXAMPLE, vote="sum", probability="m:5")[0])
    assert fitted(text, unordered=True)[0].vote == "sum"
    assert fitted(text, vote="mean")[0].vote == "mean"
    assert fitted(EXAMPLE, unordered=True)[0].vote == "best"
    assert fitted(text, shrinkage=True)[0].estimate == Estimate("m", 5, True)
    assert fitted(text, probability="naive")[0].estimate == Estimate()
    assert "line 4: not a printed legend" in fitted(text.replace("m-estimates", "m estimates"))[1][0]


def test_one_warning_names_the_lines_that_the_data_does_not_bear_out():
    _, [warning] = fitted(
        "if employment = unemployed then outcome = repaid\nif age < 0\nelse outcome = repaid"
    )
    assert "line 1 predicts 'defaulted', not 'repaid'; line 2, which covers no row" in warning
    assert "line 3" not in warning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("if incme < 3", "no attribute 'incme' (did you mean 'income'?)"),
        ("if housing = rnt", "no label 'rnt' (did you mean 'rent'?)"),
        ("if true then outcome = paid", "no label 'paid'"),
        ("if true then housing = own", "the class is 'outcome', not 'housing'"),
        ("if outcome = repaid", "'outcome' is the class"),
        ("if age in {3}", "'in' does not fit the numeric attribute 'age'"),
        ("if housing < own", "use =, != or in"),
        ("if age => 3", "an operator after 'age', not '=>'"),
        ("if age < nan", "needs a number"),
        ("if age < 1e999", "too large"),
        ("if age > inf", "nothing is above inf"),
        ("if age < 0,5", "decimals with a point"),
        ("if age < 3 or age > 9", "not 'or'"),
        ("if age < 3 and then outcome = repaid", "expected a condition"),
        ("if age < 3 [1] and age > 1", "expected the end of the line"),
        ("if age < 3 [1", "'[' is never closed"),
        ("if applied >= 2023", "needs a date"),
        ("if applied >= 2023-02-30", "needs a date"),
        ("if housing = ?", "write 'is missing'"),
        ("if housing = 'own", "quote is never closed"),
        ("if housing = '\\d'", "not a known escape"),
        ("if housing in {own rent}", "expected ',' or '}'"),
        ("and age < 3", "a rule takes one line"),
        ("else\nif true", "follows the 'else' of line 2"),
        ("# Probabilities are m-estimates with m = x.", "not a finite number"),
        (
            "# Probabilities are Laplace estimates.\n# Probabilities are plain frequencies.",
            "differs on the estimate",
        ),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(DataError, match=rf"^my\.rules, line {2 + text.count(chr(10))}: .*{re.escape(cause)}"):
        fitted("# first line\n" + text)


def test_a_text_without_rules_is_refused():
    with pytest.raises(DataError, match="there are no rules"):
        fitted("# nothing\n")


def test_a_mutated_text_is_read_or_refused():
    draw = random.Random(1)
    for _ in range(1500):
        at = draw.randrange(len(EXAMPLE))
        text = EXAMPLE[:at] + draw.choice("'\"\\{}[],=<>!#\n 9.e") + EXAMPLE[at + draw.randrange(9) :]
        with suppress(DataError):
            written = parse_rules(text, LOANS.header, "my.rules")
            assert len(written.lines) == len(written.classes) == len(written.bodies) + 1


def test_conditions_on_missing_values_are_counted_and_printed():
    frame = to_frame(LOANS)
    text = "if income is missing\nif housing = rent (or missing) and age is not missing"
    rule_set, _ = fitted(text, unordered=True)
    renting = (frame["housing"] == "rent") | frame["housing"].isna()
    expected = [frame["income"].isna(), renting & frame["age"].notna()]
    assert [sum(rule.counts) for rule in rule_set.rules[:2]] == [
        (rows & frame["outcome"].notna()).sum() for rows in expected
    ]
    printed = format_rules(rule_set)
    assert "2. if housing = rent (or missing) and age is not missing then" in printed
    assert "fails every condition but 'is missing' and those marked '(or missing)'" in printed
