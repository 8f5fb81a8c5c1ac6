"""What a check of the store finds."""

from msgspec import Struct


class Damage(Struct, frozen=True):
    repo: str | None
    table: str
    message: str
    # What mends it, if a repair did not or was not asked for. None once it is repaired.
    remedy: str | None


class Checked(Struct):
    repos: int = 0
    files: int = 0
    # References to the standard library, third parties and other repositories. They are no damage.
    outside_references: int = 0
    damage: list[Damage] = []
