"""An ARFF column as it was written, with all its digits."""

import re
from collections.abc import Iterator
from itertools import takewhile

from wekaseco.formats.tables.arff.tokens import parse_number, split_tokens, unquote


def written_cells(text: str, position: int, omitted: str) -> Iterator[str]:
    """Each row's text at this position. A missing value is empty, and `omitted` is what a sparse row leaves out."""
    lines = (tokens for match in re.finditer(r"[^\r\n]+", text) if (tokens := split_tokens(match[0])))
    for tokens in lines:
        if tokens[0].lower() == "@data":
            if len(tokens) > 1:  # a row may follow on the same line
                yield _cell(tokens[1:], position, omitted)
            break
    for tokens in lines:
        yield _cell(tokens, position, omitted)


def _cell(tokens: list[str], position: int, omitted: str) -> str:
    if tokens[0] == "{":
        listed = list(takewhile("}".__ne__, tokens[1:]))
        pairs = zip(listed[::2], listed[1::2], strict=False)
        token = next((value for index, value in pairs if parse_number(unquote(index)) == position), None)
    else:
        token = tokens[position] if position < len(tokens) else "?"
    if token is None:
        return omitted
    return "" if token == "?" else unquote(token)
