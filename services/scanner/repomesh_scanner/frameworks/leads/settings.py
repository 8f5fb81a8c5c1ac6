"""The settings that a line reads, and the fields in it that may be bound to one."""

import re
from collections.abc import Iterator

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
_IN_A_HOLDER = re.compile(rf"(?:{_HOLDER}|[uU]rls|[eE]ndpoints|[aA]pis|[hH]osts)\w*+\.")


def settings_in(line: str) -> list[Hole]:
    names = _VARIABLE.findall(line) or ["".join(groups) for groups in _KEY.findall(line)]
    return [
        Hole(HoleKind.ENV if name.isupper() else HoleKind.CONFIG, name)
        for name in dict.fromkeys(names)
        if _may_name_a_service(name)
    ]


def fields_in(line: str) -> Iterator[Hole]:
    """Such as `ordersUrl`, `cfg.Orders.Addr` and `settings["orders"]`."""
    for chain in _CHAIN.findall(_ACCESS.sub(".", line)):
        name = ".".join(chain.strip(".").split(".")[-3:])
        last = name.rpartition(".")[2]
        is_read = last.startswith("get") or f"{last}(" not in line or f"{last}()" in line
        is_held = is_read and _IN_A_HOLDER.search(chain) and telling_words(last)
        is_named_so = is_named_as_an_address(name) and (len(name) > len("base_url"))
        if (is_held or is_named_so) and _may_name_a_service(name):
            yield Hole(HoleKind.CONFIG, name)


def _may_name_a_service(name: str) -> bool:
    return len(name) < 100 and not is_secret_name(name) and not is_of_no_address(name)
