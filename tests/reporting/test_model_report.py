"""A model's report and its tables in a notebook, as a parser and a browser see them."""

import pickle
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES, ROOT, needs_rust
from helpers.browser import Page, browse
from sklearn.metrics import roc_auc_score

from wekaseco import WekasecoError, compare, learn, parse_rules, write_model_report
from wekaseco.reporting.model_report.page import write_model_page

pytestmark = pytest.mark.filterwarnings("ignore::wekaseco.WekasecoWarning")

LOANS = ROOT / "examples" / "loans.csv"
HELD_OUT = pd.read_csv(ROOT / "examples" / "loans-held-out.csv")
NAMES = ("<script>alert(1)</script>", "$x$", "<img src=x>", "=1+1", "{{ 7 }} & 東京")
AWKWARD = pd.DataFrame({NAMES[0]: [NAMES[1], NAMES[2]] * 20, NAMES[4]: [NAMES[3], NAMES[2]] * 20})


@pytest.fixture
def reported(tmp_path):
    def html(model, data, command=None):
        if command is None:
            write_model_report(model, data, tmp_path / "page.html")
        else:
            write_model_page(model, data, tmp_path / "page.html", command)
        return (tmp_path / "page.html").read_text(encoding="utf-8")

    return html


def text_of(html):
    return " ".join(Page(re.sub("</t[dh]>", " ", html)).text.split())


def test_the_figures_are_those_of_the_predictions(reported):
    model = learn(LOANS, "scorecard --costs defaulted=9")
    text = text_of(reported(model, HELD_OUT))
    is_bad = HELD_OUT["outcome"] == "defaulted"
    (sound, alarms), (missed, found) = pd.crosstab(is_bad, model.predict(HELD_OUT) == "defaulted").to_numpy()
    auc = roc_auc_score(is_bad, model.predict_proba(HELD_OUT)[:, model.classes.index("defaulted")])
    assert f"It is right for {(sound + found) / 400:.1%} of the rows" in text
    assert f"Always guessing “defaulted” is right for {is_bad.mean():.1%}" in text
    assert f"cost {alarms + 9 * missed} in all" in text
    assert f"always to say “defaulted”, costs {sound + alarms}" in text
    assert f"repaid {sound} {alarms} " in text
    assert f"defaulted {missed} {found} {found / is_bad.sum():.1%}" in text
    assert f"(AUC) {auc:.1%}" in text
    assert "There is no sign of rows that the model learned from" in text


def test_it_leads_with_what_the_model_is_for_and_has_one_baseline(reported):
    costed = text_of(reported(learn(LOANS, "scorecard --costs defaulted=9"), HELD_OUT))
    assert "In short It is made to keep costs low" in costed
    assert set(re.findall("[Aa]lways (?:guessing|to say) “(\\w+)”", costed)) == {"defaulted"}
    assert "In short It flags" in text_of(reported(learn(LOANS, "scorecard"), HELD_OUT))


def test_a_card_is_drawn_and_validated_by_group(tmp_path):
    model = learn(LOANS, "scorecard --scale 600:50:20")
    write_model_report(model, HELD_OUT, tmp_path / "page.html", by="housing")
    html = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert Page(html).tags.count("img") == 2 + model.to_frame()["characteristic"].nunique()
    text = text_of(html)
    for group in model.validate(HELD_OUT, by="housing")["groups"]:
        assert f"{group['auc']:.3f} {group['auc_low']:.3f} to {group['auc_high']:.3f}" in text
    trained = pd.read_csv(LOANS)
    auc = roc_auc_score(trained["outcome"] == "repaid", model.points(trained))
    assert f"The AUC was {auc:.3f} on the training rows" in text
    assert "The file has 400 rows" in text


def test_tiers_are_called_tiers(reported):
    model = learn(LOANS, "compact --target defaulted")
    assert "tiers of risk" in str(model)
    assert f"A list of {model.size[0]} tiers of risk" in text_of(reported(model, HELD_OUT))
    assert "tiers of risk" not in reported(learn(LOANS, "ripper"), HELD_OUT)


def test_the_training_data_is_named_as_such_in_any_format(reported):
    text = text_of(reported(learn(LOANS, "compact"), EXAMPLES / "loans.arff"))
    assert "This file is the training data" in text
    assert "still hold" not in text


def test_rules_are_in_plain_words(reported):
    rules = "if age > 30 (or missing) and applied < 2022-01-01 and housing in {own, rent} then always outcome = repaid"
    text = text_of(reported(parse_rules(rules, LOANS), HELD_OUT.drop(columns="outcome")))
    assert (
        "If age is above 30 or missing and applied is before 2022-01-01 and housing is one of own, rent"
        in text
    )
    assert "policy: always repaid" in text
    assert "the model cannot be scored" in text


@pytest.mark.parametrize("learner", ["scorecard", "compact -U"])
def test_many_classes_are_pooled_and_no_row_is_lost(reported, learner):
    codes = np.repeat(np.arange(15), np.arange(15) + 10)
    frame = pd.DataFrame({"x": codes + 0.5, "y": [f"c{code}" for code in codes]})
    html = reported(learn(frame, learner), frame[1:])
    matrix = html[html.index("Really") :].split("</table>")[0]
    assert "12. 4 others" in text_of(matrix)
    assert sum(map(int, re.findall(r">(\d+)</td>", matrix))) == len(frame) - 1


def test_one_row_still_gives_a_page_and_unknown_classes_give_none(reported):
    model = learn(LOANS, "scorecard")
    assert "too few rows to tell whether most rules still hold" in reported(model, HELD_OUT[:1])
    with pytest.raises(WekasecoError, match="no row has a class that the model knows"):
        reported(model, HELD_OUT.assign(outcome=HELD_OUT["outcome"] + " late"))


def test_the_reader_is_told_of_doubtful_input(reported):
    frame = HELD_OUT.assign(debt_ratio=HELD_OUT["debt_ratio"] * 100, outcome=HELD_OUT["outcome"][:150])
    text = text_of(reported(learn(LOANS, "compact"), frame))
    assert "outside its training range" in text
    assert "Only 150 of the 400 rows can be scored" in text


def test_a_browser_makes_no_request_and_awkward_names_stay_text(reported, tmp_path):
    model = learn(AWKWARD, "scorecard", cutoff={NAMES[3]: 0.3})
    page, requests, console = browse(
        reported(model, AWKWARD[1:], "wekaseco report '<i>'"), tmp_path / "profile"
    )
    assert (requests, console) == (["/"], [])
    assert not {"script", "i"} & set(page.tags)
    assert page.tags.count("img") == 3
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    assert [name for name in (NAMES[0], *NAMES[2:], "'<i>'") if name not in page.text] == []


def test_a_notebook_gets_tables_in_which_names_stay_text():
    model = parse_rules(f"if '{NAMES[0]}' = {NAMES[1]}", AWKWARD)
    explanation = model.explain(AWKWARD)
    for shown, name in (
        (model, NAMES[0]),
        (explanation, NAMES[1]),
        (compare(AWKWARD, {NAMES[2]: "seco"}, folds=2), NAMES[2]),
    ):
        page = Page(shown._repr_html_())
        assert "table" in page.tags
        assert not {"script", "img"} & set(page.tags)
        assert name in page.text
    assert "$x$" not in model._repr_html_()
    assert type(pickle.loads(pickle.dumps(explanation))) is str


@needs_rust
def test_the_example_notebook_runs(tmp_path):
    shutil.copy(LOANS, tmp_path)
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(ROOT / "examples" / "scorecard.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        output["data"] for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output
    ]
    assert ["<table" in data["text/html"] for data in shown] == [True] * 5
    assert shown[3]["text/plain"].startswith("Row 1: outcome = ")
    assert "There is no sign of rows that the model learned from" in (tmp_path / "loans.html").read_text(
        encoding="utf-8"
    )
