"""Refusal, the exception for bad input, and the functions that word its message."""

from collections.abc import Iterable

_LONGEST_QUOTE = 31  # so that any sheet's name is shown whole
_LONGEST_LIST = 8


class Refusal(ValueError):
    """Input that cannot be used. The message is one sentence, fit to show to a player."""

    @property
    def clause(self) -> str:
        """The message, fit to end a sentence that says where it applies."""
        text = str(self)
        return text if text.startswith(("X ", "O ")) else text[:1].lower() + text[1:]


class ImpossibleBoard(Refusal):
    """A board that no game could have reached."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The board is impossible: {reason}.")
        self.reason = reason


def quoted(text: object) -> str:
    """Show someone's input inside a one-line message, however long or odd it is."""
    line = "".join(
        character if character.isprintable() else " " for character in str(text)[: _LONGEST_QUOTE + 1]
    )
    return f'"{line}"' if len(line) <= _LONGEST_QUOTE else f'"{line[:21]}..."'


def listed(texts: Iterable[str], conjunction: str = "and") -> str:
    """Such as `"Game", "Copy" and "Old"`."""
    items = [quoted(text) for text in texts]
    if len(items) > _LONGEST_LIST:
        items[_LONGEST_LIST - 1 :] = [f"{len(items) - _LONGEST_LIST + 1} more"]
    return joined(items, conjunction)


def joined(phrases: Iterable[str], conjunction: str = "and") -> str:
    """Such as `a, b and c`."""
    items = list(phrases)
    return f" {conjunction} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
