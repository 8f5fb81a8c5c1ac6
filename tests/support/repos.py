"""Make repositories on disk."""

import json
import subprocess
from pathlib import Path

SHOP = Path(__file__).parents[2] / "examples/shop"


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    command = ["git", "-C", folder, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def write_files(folder, files):
    """Text and bytes are written as they are, a dict as JSON, and None deletes the file."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink(missing_ok=True)
        elif isinstance(content, dict):
            path.write_text(json.dumps(content, indent=2))
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)


def write_repo(folder, files, origin=None):
    """A plain folder, or with an origin a checkout whose files are not committed yet."""
    write_files(folder, files)
    if origin and not (folder / ".git").exists():
        git(folder, "init", "-q", "-b", "main", "--template=")
        git(folder, "remote", "add", "origin", origin)
    return folder


def commit(folder, message="change"):
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message)
    return git(folder, "rev-parse", "HEAD")


def npm(name, *requires, version="1.0.0", dev=()):
    """The files of a package."""
    manifest = {
        "name": name,
        "version": version,
        "dependencies": dict.fromkeys(requires, "^1.0.0"),
        "devDependencies": dict.fromkeys(dev, "^1.0.0"),
    }
    return {"package.json": manifest}


def repeated_tree(folder, levels):
    """Commit 10 ** levels files, as one tree for each level."""

    def written(*arguments, content=""):
        command = ["git", "-C", folder, *arguments]
        return subprocess.check_output(command, input=content, text=True).strip()

    entry = f"100644 blob {written('hash-object', '-w', '--stdin')}"
    for _ in range(levels):
        tree = written("mktree", content="".join(f"{entry}\t{name}\n" for name in range(10)))
        entry = f"040000 tree {tree}"
    git(folder, "update-ref", "HEAD", git(folder, "commit-tree", "-m", "many", tree))
