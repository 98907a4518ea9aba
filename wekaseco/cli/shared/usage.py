"""A command's options and its help."""

import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from wekaseco.support.options import Option, Parsed, describe_options, parse_options

_HELP = Option("--help", "help", "Show this help (also -h).")
_SHORT_HELP = Option("-h", "help", "")


@dataclass(frozen=True)
class Command:
    """`usage` is what follows `wekaseco NAME`, and each example is a whole command line."""

    name: str
    usage: str
    summary: str
    options: Sequence[Option] = ()
    examples: Sequence[str] = ()

    def parse(self, words: Sequence[str]) -> Parsed:
        """Read the words after the command's name. If they ask for help, print it and exit."""
        parsed = parse_options(words, [*self.options, _HELP, _SHORT_HELP], self.name)
        if "help" in parsed.values:
            print(self.help())
            sys.exit(0)
        return parsed

    def help(self) -> str:
        usage = self.usage.removeprefix("wekaseco ").removeprefix(f"{self.name} ")
        sections = [
            f"usage: wekaseco {self.name} {usage}",
            *(textwrap.fill(paragraph, 100) for paragraph in self.summary.split("\n\n")),
            "options:\n" + describe_options([*self.options, _HELP]),
        ]
        if self.examples:
            sections.append("examples:\n" + textwrap.indent("\n".join(self.examples), "  "))
        return "\n\n".join(sections)
