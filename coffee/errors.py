"""The one exception that users are meant to read."""


class CoffeeError(Exception):
    """A problem that the user can mend. The message is one sentence: the cause, then the remedy."""
