"""What each mode puts in a pack, and how much it values the first item of each section."""

from repomesh_operations.packs.model import Mode, Section

WEIGHTS: dict[Mode, dict[Section, float]] = {
    # Where the work lies, and what bounds it.
    Mode.PLANNING: {
        Section.TARGET: 20,
        Section.RELATED: 9,
        Section.UPSTREAM: 7,
        Section.DOWNSTREAM: 7,
        Section.REPOS: 5,
        Section.MEMBERS: 3,
    },
    # What runs, and how control gets there.
    Mode.DEBUG: {
        Section.TARGET: 20,
        Section.SOURCE: 10,
        Section.CALLEES: 7,
        Section.UPSTREAM: 7,
        Section.CALLERS: 6,
        Section.CALLEE_SOURCE: 4,
        Section.RELATED: 3,
    },
    # The code to edit, what holds it in place, and what proves it.
    Mode.FIX: {
        Section.TARGET: 20,
        Section.SOURCE: 10,
        Section.TESTS: 8,
        Section.UPSTREAM: 7,
        Section.DOWNSTREAM: 6,
        Section.CALLERS: 5,
        Section.RELATED: 4,
    },
    # Who relies on it, whether tests do, and who has to agree.
    Mode.REVIEW: {
        Section.TARGET: 20,
        Section.DOWNSTREAM: 10,
        Section.OWNERS: 9,
        Section.CALLERS: 7,
        Section.TESTS: 7,
        Section.SOURCE: 6,
        Section.UPSTREAM: 4,
    },
    # Everything that it reaches, at any distance.
    Mode.CHANGE_IMPACT: {
        Section.TARGET: 20,
        Section.DOWNSTREAM: 12,
        Section.OWNERS: 9,
        Section.CALLERS: 6,
        Section.INDIRECT: 4,
        Section.TESTS: 4,
    },
}
