"""Refusals, each with the code and HTTP status that interfaces report."""

from graphcore.errors import RepomeshError
from graphcore.model import Model


class RefusalError(RepomeshError):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


def forbidden(message: str) -> RefusalError:
    return RefusalError(403, "FORBIDDEN", message)


def invalid(message: str) -> RefusalError:
    return RefusalError(400, "INVALID_REQUEST", message)


class ErrorDetail(Model):
    code: str
    message: str


class ErrorReply(Model):
    """Every failure, on the wire."""

    error: ErrorDetail
