"""Gradle builds, evaluated as far as their text allows.

`script` reduces each file to the statements that bear on coordinates, with `expressions` as
templates. `build` finds the projects, and `project` plays one project's statements in order.
"""
