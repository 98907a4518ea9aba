"""Option strings, as words and as values."""

import random
import subprocess
import sys

import pytest

from wekaseco.support.errors import OptionError
from wekaseco.support.options import for_shell, integer, join_words, number, split_words


def test_joined_words_split_back():
    chance = random.Random(1)
    for _ in range(3000):
        words = ["".join(chance.choices("a-=\\\"' \t\n\xa0é", k=chance.randrange(6))) for _ in range(3)]
        assert split_words(join_words(words)) == words


def test_quotes_group_and_backslashes_stay():
    assert split_words(r"""C:\a 'b c'd "e \" f" ''""") == [r"C:\a", "b cd", 'e " f', ""]


@pytest.mark.parametrize("text", ["0_5", "1e999", "nan", ""])
def test_what_is_no_finite_number_is_refused(text):
    with pytest.raises(OptionError, match="is not a finite number"):
        number(text)


@pytest.mark.parametrize("read", [split_words, integer, number])
def test_a_long_text_is_cut_in_the_message(read):
    with pytest.raises(OptionError, match=r"'x{200}\.\.\.'"):
        read("x" * 10_000 + '"')


def test_words_are_quoted_for_this_systems_shell():
    words = ["a b", "it's", 'say "so"', "50&more", "", "plain"]
    line = for_shell(sys.executable, "-c", "import sys; print(sys.argv[1:])", *words)
    assert subprocess.run(line, shell=True, capture_output=True, text=True).stdout == f"{words}\n"
