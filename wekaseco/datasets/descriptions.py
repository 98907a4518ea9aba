"""A set's address, derivation and credit as text, for the terminal and for the head of a derived file."""

import textwrap

from wekaseco.datasets.catalogue import Entry

_WIDTH = 100
_INDENT = 10


def description(entry: Entry) -> str:
    lines = [f"{entry.collection}/{entry.name}: {entry.rows:,} rows, {entry.status}"]
    for source in entry.sources:
        lines.append(_field("source", source.address()))
        lines.append(_field("SHA-256", source.sha256))
    if entry.note:
        lines.append(_field("note", entry.note))
    lines.append(_field("credit", entry.credit))
    return "\n".join(lines)


def _field(title: str, text: str) -> str:
    # An address must stay on one line, to be copied.
    lines = textwrap.wrap(text, _WIDTH - _INDENT, break_long_words=False, break_on_hyphens=False)
    return f"  {title}".ljust(_INDENT) + ("\n" + " " * _INDENT).join(lines)
