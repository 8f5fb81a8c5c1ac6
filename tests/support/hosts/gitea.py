"""An organisation on the real Gitea."""

from uuid import uuid4

from tests.support.cluster import eventually
from tests.support.repos import commit, git, write_files, write_repo


class Owner:
    def __init__(self, gitea, folder):
        self.gitea, self.folder = gitea, folder
        self.name = f"Org{uuid4().hex[:8]}"
        self.url = f"{gitea.url}/{self.name}"
        self.config = {"kind": "gitea", "url": gitea.url, "token": gitea.token}
        gitea.call("POST", "/orgs", username=self.name, visibility="private")

    def create(self, name):
        self.gitea.call("POST", f"/orgs/{self.name}/repos", name=name, private=True)

    def push(self, name, files):
        folder = self.folder / name
        if not folder.exists():
            self.create(name)
            write_repo(folder, {}, self.gitea.remote(f"{self.name}/{name}"))
        write_files(folder, files)
        head = commit(folder)
        git(folder, "push", "-qf", "origin", "main")
        return head

    async def published(self, name):
        """Gitea marks a repository as no longer empty a moment after the first push."""
        await eventually(lambda: not self.gitea.call("GET", f"/repos/{self.name}/{name}")["empty"])
