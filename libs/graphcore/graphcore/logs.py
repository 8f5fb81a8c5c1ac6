"""JSON logs on stderr."""

import sys
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from structlog.typing import FilteringBoundLogger


def get_logger() -> "FilteringBoundLogger":
    # Imported here because most commands log nothing, and structlog is slow to load.
    import structlog

    processors: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
        structlog.processors.JSONRenderer(),
    ]
    logger = structlog.wrap_logger(structlog.PrintLogger(sys.stderr), processors=processors)
    return cast("FilteringBoundLogger", logger)
