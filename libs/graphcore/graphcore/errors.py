"""Failures that a user can act on."""


class RepomeshError(Exception):
    """The message names the cause and, where there is one, the remedy. It is shown as it is."""
