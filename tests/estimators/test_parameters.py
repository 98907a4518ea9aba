"""An estimator's parameters are its learner's options on the command line."""

import re

import numpy as np
import pytest
from helpers import EXAMPLES

import wekaseco
from wekaseco import WekasecoError, learn, read_arff

ESTIMATORS = [getattr(wekaseco, name) for name in wekaseco.__all__ if name.endswith("Classifier")]
WINE = read_arff(EXAMPLES / "wine.arff")


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_it_takes_every_option_of_its_learner(estimator, cli):
    own_help = cli(f"{estimator._learner_name} --help").out.partition("  -batch-size")[0]
    told = " ".join(estimator.__doc__.split())
    flags = re.findall(r"It is (\S+) on the command line", told)
    roles = ["--group", "--time", "--use", "--weight", "--missing", "--special", "--order", "--exact-labels"]
    assert sorted(flags) == sorted(
        [*re.findall(r"^  (?!--loss)(-\S+)", own_help, re.MULTILINE), "--nominal", *roles]
    )
    assert len(flags) == len(estimator().get_params())


@pytest.mark.parametrize(
    "estimator", [each for each in ESTIMATORS if each is not wekaseco.ScorecardClassifier]
)
def test_points_make_a_scorecard_of_its_rules(estimator):
    model = learn(WINE, f"{estimator._learner_name} --points")
    assert estimator(points=True).fit(WINE).model_ == model
    assert model.points(WINE).shape == (len(WINE), 3)


def test_the_docstring_has_the_limits_that_are_checked():
    assert "beam_width : whole number from 1 to 1000000, default=5" in wekaseco.CN2Classifier.__doc__
    with pytest.raises(WekasecoError, match="must be a whole number from 1 to 1000000, not 0"):
        wekaseco.CN2Classifier(beam_width=0).fit(WINE)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_no_switch_takes_text_for_true(estimator):
    switches = [name for name, default in estimator().get_params().items() if default is False]
    assert "relative_weights" in switches
    for name in switches:
        with pytest.raises(WekasecoError, match="must be True or False, not 'False'"):
            estimator(**{name: "False"}).fit(WINE)


def test_a_switch_takes_numpys_truth():
    assert wekaseco.SeCoClassifier(unordered=np.True_).fit(WINE).model_ == learn(WINE, "seco -U")


def test_only_a_heuristic_goes_by_position_and_an_unknown_name_is_refused():
    assert wekaseco.CN2Classifier("wra").heuristic == "wra"
    for wrong in (lambda: wekaseco.ScorecardClassifier(8), lambda: wekaseco.CN2Classifier(prune=print)):
        with pytest.raises(TypeError):
            wrong()
