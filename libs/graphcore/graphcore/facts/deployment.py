"""What repositories declare about where services run and how they are configured."""

from enum import IntEnum

from msgspec import Struct

from graphcore.facts.text import Text


class Basis(IntEnum):
    """Why a component goes by a name. A lower one is better evidence."""

    DECLARED = 1  # the name that the application registers under
    PLACE = 2  # that of its repository, folder or package
    PART = 3  # that of one program of a package, or of a folder that only builds an image


class Named(Struct, frozen=True, omit_defaults=True, tag="named"):
    name: Text
    basis: Basis = Basis.DECLARED


class Workload(Struct, frozen=True, omit_defaults=True, tag="workload"):
    """One container of one environment. Its settings are facts of their own."""

    name: str
    environment: str
    # The Compose project, overlay or release. Names mean most within it.
    stack: str
    # The folder of this repository that it is built from, if it is.
    folder: str | None = None
    # Otherwise what may name its code, best first: a build context, an image, its own name.
    runs: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    namespace: str | None = None
    # Those published on the developer's machine.
    ports: tuple[str, ...] = ()
    # The ConfigMaps whose entries it takes, the later winning.
    config_maps: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()


class Layer(IntEnum):
    """Where a setting stands. A higher one overrides a lower."""

    SAMPLE = 0  # such as .env.example
    SHARED = 1  # a config repository's file for all applications
    FILE = 2
    SERVED = 3  # a config repository's file for one application
    IMAGE = 4
    DOTENV = 5
    WORKLOAD = 6


class Setting(Struct, frozen=True, omit_defaults=True, tag="setting"):
    name: str
    value: Text
    layer: Layer
    # The profile or environment in which it holds. Empty for all.
    environment: str = ""
    stack: str = ""
    # The ConfigMap and the key there that give the value.
    taken_from: tuple[str, str] | None = None


DeploymentTraits = Named | Workload | Setting
