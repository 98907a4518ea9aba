"""Counts and lists, as messages and notes put them."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(texts: Sequence[str], most: int) -> str:
    """The first few, and how many more there are."""
    return ", ".join(texts[:most]) + f" and {len(texts) - most} more" * (len(texts) > most)
