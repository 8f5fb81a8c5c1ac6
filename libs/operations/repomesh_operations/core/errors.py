"""Refusals, each with the code and HTTP status that interfaces report."""

from graphcore.errors import RepomeshError


class RefusalError(RepomeshError):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
