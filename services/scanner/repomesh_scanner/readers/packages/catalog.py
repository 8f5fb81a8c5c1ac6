"""Every reader of package manifests."""

from typing import Any

from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.packages import (
    buf,
    cargo,
    composer,
    go,
    locks,
    npm,
    nuget,
    pub,
    submodules,
)
from repomesh_scanner.readers.packages.jvm import maven
from repomesh_scanner.readers.packages.jvm.gradle import build as gradle
from repomesh_scanner.readers.packages.python import readers as python
from repomesh_scanner.readers.packages.scripts import bazel, cmake, mix, ruby, swift

READERS: tuple[Reader[Any], ...] = (
    *npm.READERS,
    *python.READERS,
    *go.READERS,
    *maven.READERS,
    *gradle.READERS,
    *nuget.READERS,
    *cargo.READERS,
    *ruby.READERS,
    *composer.READERS,
    *swift.READERS,
    *pub.READERS,
    *mix.READERS,
    *bazel.READERS,
    *cmake.READERS,
    *buf.READERS,
    *submodules.READERS,
    *locks.READERS,
)
