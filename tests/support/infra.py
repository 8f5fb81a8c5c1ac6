"""The infrastructure facts of a repository held in a dict."""

from graphcore.vocabulary import Via
from tests.support.linking import link_repo

VIAS = (Via.CI, Via.IMAGE, Via.TERRAFORM, Via.HELM, Via.CATALOG, Via.PACKAGE)


def used(files, url="github.com/acme/app"):
    facts = link_repo(files, url).values()
    return {(u.key, u.version, u.line) for file in facts for u in file.uses if u.via in VIAS}


def provided(files, url="github.com/acme/app"):
    facts = link_repo(files, url).values()
    return {p.key for file in facts for p in file.provides if p.via in VIAS}
