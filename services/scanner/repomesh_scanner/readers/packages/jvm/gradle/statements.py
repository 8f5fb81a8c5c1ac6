"""What is kept of a Gradle script. Every value is a template."""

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
