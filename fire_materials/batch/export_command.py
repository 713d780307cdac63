"""The `export` command."""

from argparse import ArgumentParser, Namespace


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="TYPE[/PRESET]|RECIPE")


def run(options: Namespace) -> None:
    """Export an effect for a game engine."""
