"""Points in time, as people type them."""

import re
from datetime import UTC, datetime, timedelta

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def moment_of(typed: str) -> datetime | None:
    """`2h` ago, or an ISO 8601 date or time. Without an offset that is in UTC."""
    if ago := re.fullmatch(r"([0-9]{1,4})([smhdw])", typed):
        return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
    if not re.match(r"[12][0-9]{3}-", typed):
        return None
    try:
        moment = datetime.fromisoformat(typed)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
