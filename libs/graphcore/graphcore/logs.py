"""JSON logs on stderr. Each line carries the correlation id of the work that wrote it."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, cast

from graphcore.identity.urls import without_credentials

if TYPE_CHECKING:
    from structlog.typing import EventDict, FilteringBoundLogger, Processor

QUIET_SECONDS = 30

_correlation_id: ContextVar[str | None] = ContextVar("correlation_id", default=None)


@contextmanager
def correlated(correlation_id: str) -> Iterator[None]:
    token = _correlation_id.set(correlation_id)
    try:
        yield
    finally:
        _correlation_id.reset(token)


def get_logger() -> "FilteringBoundLogger":
    # Imported here because most commands log nothing, and structlog is slow to load.
    import structlog

    logger = structlog.wrap_logger(structlog.WriteLogger(sys.stderr), processors=_processors())
    return cast("FilteringBoundLogger", logger)


def log_libraries_as_json() -> None:
    """Give the warnings of libraries the same form. Their lesser messages may quote signed URLs."""
    from structlog.stdlib import ProcessorFormatter, add_logger_name

    handler = logging.StreamHandler()
    steps = [add_logger_name, ProcessorFormatter.remove_processors_meta, *_processors()]
    handler.setFormatter(ProcessorFormatter(processors=steps))
    handler.addFilter(_without_kafka_repeats())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)


def _without_kafka_repeats() -> Callable[[logging.LogRecord], bool]:
    """While a broker is away, aiokafka logs each of its many tries a second."""
    last_shown: dict[tuple[str, int], float] = {}

    def passes(record: logging.LogRecord) -> bool:
        if not record.name.startswith("aiokafka"):
            return True
        place = record.name, record.lineno
        if is_new := record.created - last_shown.get(place, 0) > QUIET_SECONDS:
            last_shown[place] = record.created
        return is_new

    return passes


def _processors() -> "list[Processor]":
    from structlog import processors

    return [
        processors.add_log_level,
        processors.TimeStamper(fmt="iso"),
        processors.format_exc_info,
        _finish,
        processors.JSONRenderer(default=str),
    ]


def _finish(_logger: Any, _level: str, line: "EventDict") -> "EventDict":
    if correlation_id := _correlation_id.get():
        line.setdefault("correlation_id", correlation_id)
    return {k: without_credentials(v) if isinstance(v, str) else v for k, v in line.items()}
