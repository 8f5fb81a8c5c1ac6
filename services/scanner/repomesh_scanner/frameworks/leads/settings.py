"""The settings that a line reads, and the fields in it that may be bound to one."""

import re
from functools import lru_cache

from graphcore.facts.secrets import is_secret_name
from graphcore.facts.text import Hole, HoleKind
from graphcore.identity.deployment import is_named_as_an_address, telling_words
from repomesh_scanner.frameworks.leads.purposes import is_of_no_address

_VARIABLE = re.compile(
    r"""(?:[eE]nv|ENV)\w{0,24}+(?:[.:!]{1,2}\w{1,12}+)??[ (\[{.:]{1,3}["']?"""
    r"""([A-Z][A-Z\d_]{2,80}+)(?![a-z])"""
)
_HOLDER = r"(?:[cC]onf|CONF|[sS]etting|[pP]ropert|[pP]rops|[cC]fg|[eE]nv|[oO]ptions|viper|flag)"
_KEY = re.compile(
    rf"""{_HOLDER}[\w.<>:!?-]{{0,50}}+\s?[(\[](?:[\w.&]++\s*+[=,]\s*+)?["']"""
    r"""([A-Za-z][\w.:-]{2,80}+)["'](?!\]\[)"""
    r"""|["'][^"'`]{0,20}?\$\{([A-Za-z][\w-]*+(?>\.[\w-]++)++|[A-Z][A-Z\d_]++)[:}]"""
    r"""|["']([A-Z][A-Z\d_]{1,60}_(?:UR[IL]|HOST|ADDR|ADDRESS|ENDPOINT))["']"""
    r"""|\b(?:env|envconfig|mapstructure):"([A-Z][A-Z\d_]{2,80}+)"""
)
_ACCESS = re.compile(r"""\[["':]|["']?\]\[["':]|\(\)\.|\?\.|->|::""")
_CHAIN = re.compile(r"(?<![\w./-])[A-Za-z_](?>[\w.]|(?<=\w)-(?=[a-z]))*+")
_IN_A_HOLDER = re.compile(
    r"(?i)(conf|config|configuration|cfg|settings|properties|props|env|urls|endpoints|apis|hosts)\."
)


def settings_in(line: str) -> list[Hole]:
    names = _VARIABLE.findall(line) if "nv" in line or "NV" in line else []
    if not names and ('"' in line or "'" in line):
        names = ["".join(groups) for groups in _KEY.findall(line)]
    return [
        Hole(HoleKind.ENV if name.isupper() else HoleKind.CONFIG, name)
        for name in dict.fromkeys(names)
        if _may_name_a_service(name)
    ]


def fields_in(line: str) -> list[Hole]:
    """Such as `ordersUrl`, `cfg.Orders.Addr` and `settings["orders"]`."""
    chains = _CHAIN.findall(_ACCESS.sub(".", line))
    names = (
        _field(chain, f"{chain}(" in line and f"{chain}()" not in line)
        for chain in chains
        if len(chain) > len("base_url")
    )
    return [Hole(HoleKind.CONFIG, name) for name in names if name]


@lru_cache(maxsize=4096)
def _field(chain: str, takes_arguments: bool) -> str | None:
    name = ".".join(chain.strip(".").split(".")[-3:])
    last = name.rpartition(".")[2]
    is_held = not takes_arguments and _IN_A_HOLDER.search(chain) and len(telling_words(last)) == 1
    is_wanted = is_held or is_named_as_an_address(name)
    return name if is_wanted and _may_name_a_service(name) else None


def _may_name_a_service(name: str) -> bool:
    return len(name) < 100 and not is_secret_name(name) and not is_of_no_address(name)
