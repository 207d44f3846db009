"""The flags that say how a file of games is to be read."""

from argparse import ArgumentParser, ArgumentTypeError

from games.records.decoding import known_encoding


def add_file_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--date-order", choices=["dmy", "mdy"], help="For dates such as 03/06/2026.")
    parser.add_argument("--encoding", type=_encoding, help="For text that is not UTF-8, such as windows-1250.")


def _encoding(name: str) -> str:
    try:
        return known_encoding(name)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
