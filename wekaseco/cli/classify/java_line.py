"""A command line of Weka's, with `wekaseco` in the place of `java`."""

import os
import re

from wekaseco.cli.classify.command import command_for, run
from wekaseco.cli.classify.request import OPTIONS, check_not_refused
from wekaseco.cli.shared.data_options import READING
from wekaseco.learners.adapters.weka_line import Pasted, by_flag, is_class_name, pasted, take_options
from wekaseco.learners.entries import LEARNERS
from wekaseco.support.errors import OptionError, warn
from wekaseco.support.options import Option, join_words
from wekaseco.weka.jvm import HEAP_VARIABLE

_JAVA_FLAG = re.compile(r"-(?:cp|classpath|-class-path|-add-opens(?:=.*)?|X.+|D.+|server)")
_NO_CLASSIFIER = re.compile(
    r"weka\.(?:filters|core|clusterers|associations|attributeSelection|experiment|gui)\."
)
_TAKES_A_VALUE = ("-cp", "-classpath", "--class-path", "--add-opens")
_HELP = [Option(flag, "help", "") for flag in ("-h", "-help", "--help", "-synopsis", "-info")]


def is_java_line(words: list[str]) -> bool:
    return bool(words) and (is_class_name(words[0]) or bool(_JAVA_FLAG.fullmatch(words[0])))


def run_java_line(words: list[str]) -> int:
    words = _after_java_flags(words)
    check_not_refused(words)
    asked, words = take_options(words, by_flag(_HELP))
    general, typed = take_options(words, by_flag([*OPTIONS, *READING]))
    ours, theirs = take_options(typed, by_flag(LEARNERS["weka"].options))
    classifier = pasted(theirs)
    if _NO_CLASSIFIER.match(classifier.class_name):
        raise OptionError(
            f"{classifier.class_name} is no classifier, and only those run here; wekaseco convert changes a file's "
            "format, and a filter goes into a FilteredClassifier"
        )
    if asked:
        print(_help(classifier, ours, with_synopsis=bool({"-synopsis", "-info"} & set(asked))))
        return 0
    name, *options = classifier.words(ours)
    if name == "weka" and not classifier.options:
        options.pop()
    return run([name, *general, *options], pasted_as=join_words(typed))


def _after_java_flags(words: list[str]) -> list[str]:
    while words and _JAVA_FLAG.fullmatch(flag := words[0]):
        if flag.startswith("-Xmx"):
            os.environ[HEAP_VARIABLE] = flag.removeprefix("-Xmx")
        elif flag.startswith("-D"):
            warn(f"{flag} is ignored; dates are read in UTC, and --packages loads those in WEKA_HOME")
        words = words[1 + (flag in _TAKES_A_VALUE) :]
    if not (words and is_class_name(words[0])):
        raise OptionError("Java's options need a classifier after them, such as weka.classifiers.trees.J48")
    return words


def _help(classifier: Pasted, ours: list[str], with_synopsis: bool) -> str:
    general = command_for(classifier.learner).help()
    if classifier.learner != "weka":
        return general
    from wekaseco.learners.adapters.weka_classifier import WekaClassifier

    packages = classifier.loads_packages or "--packages" in ours
    learner = WekaClassifier(classifier.class_name, tuple(classifier.options), packages)
    return f"{general}\n\n{learner.describe(with_synopsis)}"
