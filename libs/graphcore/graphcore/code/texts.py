"""The source files whose text is neither kept nor shown."""

import re

# Configuration is often written as code: settings.py, config/database.php, app.config.ts.
_CONFIGURATION = re.compile(
    r"(?i)(^|[/._-])(conf|configs?|settings|secrets?|credentials?|env|environments?)[/._-]"
)


def is_configuration(path: str) -> bool:
    return bool(_CONFIGURATION.search(path))
