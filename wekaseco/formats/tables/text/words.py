"""What a column's words tell of each other: whether letter case matters, and whether NA is one of them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from wekaseco.data.labels import TRUTH_WORDS, label_key

_GENOTYPE = re.compile(r"(?:([a-z])/?\1 ?)+", re.IGNORECASE)
_HETEROZYGOUS = re.compile(r"([A-Za-z])/?(?!\1)(?i:\1)")
_MILLI_UNIT = re.compile("m(?:[WVJAN]|Pa|Hz|Wh)")  # beside which M is mega
_COMMON_INITIALS = frozenset("yntfmu")  # of yes and no, true and false, female and male, and unknown
_LEAST_KEYS = 20
_SAMPLE = 200
_HALF_WIDTHS = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_FULL_STOP = re.compile(r"(?<=[^.])\.\Z")

_REGION = re.compile("EU|APAC|APJ|EMEA|LATAM|AMER|ANZ|MENA|EUW|EUNE", re.IGNORECASE)
_CONTINENT = re.compile("europe|asia|africa|oceania", re.IGNORECASE)
_PLUSES = re.compile(r"[1-4]\+")  # of a dipstick, whose - is a negative test
_BASES = re.compile("[ACGT]+")


def typed_key(word: str, ignores_case: bool) -> str:
    """Words with the same key are one label in training, which then keeps each as a spelling."""
    return _FULL_STOP.sub("", label_key(word, ignores_case).translate(_HALF_WIDTHS))


def case_matters(words: Sequence[str]) -> bool:
    """Merging labels cannot be undone, so one sign that their case has a meaning is enough."""
    if any(_MILLI_UNIT.fullmatch(word) or _is_heterozygous(word) for word in words[:_SAMPLE]):
        return True
    if len(words) >= _LEAST_KEYS and 2 * sum(map(_is_key, words[:_SAMPLE])) > len(words[:_SAMPLE]):
        return True
    joined = "".join(words)
    if joined.isascii() and (joined.islower() or joined.isupper()):  # then no two differ by their case alone
        return False
    keys = Counter(map(str.casefold, words))
    shared = [key for key, count in keys.items() if count > 1] if len(keys) < len(words) else []
    if len(keys) == 1 and shared and _GENOTYPE.fullmatch(shared[0]):
        return True
    # A slip of the shift key changes the first letter, or all: hid beside hId is a notation, as is CcDee beside ccDEE.
    twins = [word for word in words if keys[word.casefold()] > 1] if shared else []
    if len(shared) > 1 and all(word[0].islower() for word in twins):
        return True
    odd = [word.casefold() for word in twins if _is_key(word) and word.casefold() not in TRUTH_WORDS]
    if len(set(odd)) < len(odd):
        return True
    return bool(shared) and all(len(key) == 1 for key in shared) and not _COMMON_INITIALS.issuperset(shared)


def _is_heterozygous(word: str) -> bool:
    return bool(_GENOTYPE.fullmatch(word) and _HETEROZYGOUS.search(word))


def _is_key(word: str) -> bool:
    """Such as aB3xQ, whose capitals fall anywhere."""
    return word.isalnum() and word not in (word.lower(), word.upper(), word.capitalize())


def words_for_no_value(words: Collection[str]) -> set[str]:
    """None, nil and missing are often true answers, and Na is sodium."""
    found = {word for word in words if word.casefold() in ("n.a.", ".", "#div/0!", "#num!")}
    if not any(word.startswith("+") or _PLUSES.fullmatch(word) for word in words):
        found |= {word for word in words if word in ("-", "--", "–", "—")}
    nas = {word for word in words if word.casefold() == "na"}
    others = [word for word in words if word not in found and word not in nas]
    return found if nas <= {"Na"} or _are_codes_like(min(nas), others) else found | nas


def are_regions(words: Collection[str]) -> bool:
    lacks_america = not any(word.casefold() in ("america", "americas", "north america") for word in words)
    return any(map(_REGION.fullmatch, words)) or (lacks_america and any(map(_CONTINENT.fullmatch, words)))


def _are_codes_like(na: str, others: Sequence[str]) -> bool:
    """Beside EU, or DE and FR, it is North America or Namibia."""
    if all(map(_BASES.fullmatch, others)):
        return False
    if are_regions(others):
        return True
    in_its_case = [word for word in others if word.isupper() == na.isupper() and word.isalpha()]
    codes = [word for word in in_its_case if len(word) == 2]
    return 2 * sum(word.lower() not in TRUTH_WORDS for word in codes) >= len(others)
