"""Lay a label file's repositories out as a folder of checkouts."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

LABELS = Path(__file__).with_name("labels")
WORK = Path(tempfile.gettempdir(), "repomesh-benchmarks")


def git(folder, *arguments, stdin=None):
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    command = ["git", "-C", folder, *identity, *arguments]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def load_labels(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def lay_out(labels, mirrors=None, work=WORK):
    """Return the workspace's folder. Without a folder of mirrors, the commits are cloned."""
    digest = hashlib.sha256(json.dumps(labels["repos"]).encode()).hexdigest()[:8]
    folder = work / f"{labels['name']}-{digest}"
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        for repo in labels["repos"]:
            checkout = unfinished / repo["name"]
            checkout.mkdir(parents=True)
            git(checkout, "init", "-q", "-b", "main")
            git(checkout, "remote", "add", "origin", _origin(labels, repo))
            if "files" in repo:
                _write_inline(repo, checkout)
            else:
                _copy_pinned(repo, checkout, _objects(repo, mirrors, work))
            git(checkout, "add", "--all", "--force")
            git(checkout, "commit", "-q", "--allow-empty", "-m", "Pinned state")
        unfinished.rename(folder)
    return folder


def _origin(labels, repo):
    is_part = repo.get("subdir") or repo.get("paths")
    name = f"{labels['name']}/{repo['name']}" if is_part else repo.get("source")
    return repo.get("url", f"https://github.com/{name}")


def _write_inline(repo, checkout):
    for name, text in repo["files"].items():
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_bytes(text.encode(repo.get("encodings", {}).get(name, "utf-8")))


def _objects(repo, mirrors, work):
    """A git directory that has the pinned commit."""
    source = repo["source"]
    if mirrors:
        flat = mirrors / source.replace("/", "+") / "repo"
        return flat if flat.exists() else mirrors / source
    clone = work / "clones" / source
    clone.mkdir(parents=True, exist_ok=True)
    git(clone, "init", "-q", "--bare")
    git(clone, "fetch", "-q", "--depth=1", f"https://github.com/{source}", repo["commit"])
    return clone


def _copy_pinned(repo, checkout, objects):
    tree = f"{repo['commit']}:{repo.get('subdir', '')}"
    rows = git(objects, "ls-tree", "-r", "-z", tree, "--", *repo.get("paths", [])).split(b"\0")
    files = [row.split(b"\t", 1) for row in rows if row.startswith(b"100")]
    ids = b"".join(meta.split()[2] + b"\n" for meta, _ in files)
    blobs, position = git(objects, "cat-file", "--batch", stdin=ids), 0
    for _, name in files:
        start = blobs.index(b"\n", position) + 1
        size = blobs[position:start].split()[-1]
        position = start
        # A mirror may lack its largest files.
        if size != b"missing":
            position += int(size) + 1
            path = checkout / os.fsdecode(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(blobs[start : position - 1])
