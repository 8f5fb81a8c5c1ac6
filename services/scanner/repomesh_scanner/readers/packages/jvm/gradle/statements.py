"""What is kept of a Gradle script. Every value is a template."""

import re
from enum import StrEnum

from msgspec import Struct

from graphcore.vocabulary import Scope

# Whom a statement configures, where that is not one project named by its path.
OWN, ALL_PROJECTS, SUBPROJECTS = "", "all", "sub"


class Verb(StrEnum):
    SET = "set"
    DEPEND = "depend"
    USE_PLUGIN = "use plugin"
    DECLARE_PLUGIN = "declare plugin"
    APPLY_SCRIPT = "apply script"
    LOAD_CATALOG = "load catalog"
    INCLUDE = "include"
    # Sets the `name` or the `projectDir` of the target, in a settings script.
    DESCRIBE = "describe"


class Statement(Struct, frozen=True, omit_defaults=True):
    verb: Verb
    line: int
    values: tuple[str, ...]
    name: str = ""
    scope: Scope = Scope.RUNTIME
    target: str = OWN


def scope_of(configuration: str, blocks: tuple[str, ...]) -> Scope:
    """The scope of a dependency, from its configuration and the blocks around it."""
    if {"constraints", "dependencyManagement"} & {*blocks}:
        return Scope.MANAGED
    if any(re.search("^test|Test|^jmh", name) for name in (configuration, *blocks)):
        return Scope.TEST
    if re.search("[cC]ompileOnly|^provided", configuration):
        return Scope.PEER
    if re.search("^optional", configuration):
        return Scope.OPTIONAL
    if re.search("(?i)(implementation|api|compile|runtime(only)?|shadow|shaded)$", configuration):
        return Scope.RUNTIME
    is_build = re.search("(?i)classpath|processor|^kapt|^ksp|^proto", configuration)
    return Scope.BUILD if is_build else Scope.DEV
