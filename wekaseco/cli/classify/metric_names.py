"""The names by which Weka's -toggle turns statistics on and off."""

from wekaseco.support.errors import no_such

_OF_DECISIONS = ("correct", "incorrect", "kappa", "total cost", "average cost")
_OF_ERRORS = ("correlation", "mae", "rmse", "rae", "rrse")
_BY_CLASS = ("tp rate", "fp rate", "precision", "recall", "f-measure", "mcc", "roc area", "prc area")
_USUAL = (*_OF_DECISIONS, *_OF_ERRORS, *_BY_CLASS)
_OF_INFORMATION = (
    "kb relative",
    "kb information",
    "complexity 0",
    "complexity scheme",
    "complexity improvement",
)
_HIDDEN = ("coverage", "region size")
_ALL = (*_USUAL, *_OF_INFORMATION, *_HIDDEN)


def metric_names(text: str) -> frozenset[str]:
    names = frozenset(name.strip().lower() for name in text.split(","))
    if unknown := names.difference(_ALL):
        raise no_such("statistic", min(unknown), _ALL)
    return names


def shown_metrics(toggled: frozenset[str], has_information: bool) -> frozenset[str]:
    shown = toggled.symmetric_difference([*_USUAL, *_OF_INFORMATION])
    return shown if has_information else shown.difference(_OF_INFORMATION)
