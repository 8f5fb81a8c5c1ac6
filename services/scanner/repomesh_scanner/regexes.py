"""Regular expressions that are compiled when first used.

A scan imports hundreds, for every format and framework, and needs few of them.
"""

import re
from typing import AnyStr, cast


def regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Call its methods: the functions of `re` do not take it for a pattern."""
    return cast("re.Pattern[AnyStr]", _Uncompiled(source, flags))


class _Uncompiled:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        # From now on it is found without this method.
        found = self.__dict__[name] = getattr(re.compile(self._source, self._flags), name)
        return found
