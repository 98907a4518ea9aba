"""How a column's values were written in its file. A model keeps this, and reads new data in the same way."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notation:
    """`missing` has the user's codes for no value, and the other spellings of that which the column held.
    `decimal` is "." or ",", and `date_pattern` one of Java's. None means that the file did not tell.
    `padded` labels had spaces around them, which a database that holds the same file still has."""

    missing: tuple[str, ...] = ()
    decimal: str | None = None
    date_pattern: str | None = None
    padded: bool = False


PLAIN = Notation()
