"""What the stand-ins for GitHub and GitLab share: repositories in memory, served on loopback."""

import asyncio
import hashlib
import io
import itertools
import json
import socket
import tarfile
import threading
from dataclasses import dataclass, field
from urllib.parse import unquote
from uuid import uuid4

import httpx
import uvicorn
from starlette.requests import Request
from starlette.responses import JSONResponse, Response


def sha_of(content):
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


class Symlink(bytes):
    pass


def mode_of(content):
    return "120000" if isinstance(content, Symlink) else "100644"


@dataclass
class Repo:
    id: int
    path: str
    archived: bool = False
    head: str | None = None
    commits: dict = field(default_factory=dict)
    # What attributes do to an archive: None leaves a file out, and bytes replace it.
    exported: dict = field(default_factory=dict)

    @property
    def files(self):
        return self.commits.get(self.head, {})

    def blob(self, sha):
        every = (c for files in reversed(self.commits.values()) for c in files.values())
        return next((content for content in every if sha_of(content) == sha), None)

    def archive(self, commit):
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
            for path, content in (self.commits[commit] | self.exported).items():
                if content is not None:
                    member = tarfile.TarInfo(f"top-{commit[:7]}/{path}")
                    member.size = len(content)
                    archive.addfile(member, io.BytesIO(content))
        return Response(buffer.getvalue())


class FakeHost:
    kind = ""
    # Each route is a pattern for the path as it was sent, and the name of a method.
    routes = ()

    def __init__(self):
        self.token = f"token-{uuid4().hex}"
        self.secret = f"secret-{uuid4().hex}"
        self.is_revoked = False
        self.repos = {}
        self.moved = {}
        self.calls = []
        self.page_size = 100
        # Given each request first. It may return a response in place of the usual one.
        self.intercept = lambda request: None
        # While this is clear, requests wait.
        self.gate = threading.Event()
        self.gate.set()
        self._ids = itertools.count(1)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._hooks = httpx.Client(timeout=60)

    def __enter__(self):
        options = {"interface": "asgi3", "lifespan": "off", "ws": "none", "log_config": None}
        self._server = uvicorn.Server(uvicorn.Config(self._app, access_log=False, **options))
        self._thread = threading.Thread(target=self._server.run, args=([self._listener],))
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.gate.set()
        self._server.should_exit = self._server.force_exit = True
        self._thread.join()
        self._hooks.close()

    def settings(self, name="main", **more):
        fields = {"kind": self.kind, "url": self.url, "token": self.token}
        fields |= {"webhook_secret": self.secret, **more}
        return {f"REPOMESH_HOSTS__{name}__{key}".upper(): value for key, value in fields.items()}

    def create(self, path):
        self.moved.pop(path.lower(), None)
        repo = self.repos[path.lower()] = Repo(next(self._ids), path)
        return repo

    def push(self, path, files):
        """Text and bytes are stored as they are, a dict as JSON, and None deletes the file."""
        repo = self.repos.get(path.lower()) or self.create(path)
        after = dict(repo.files)
        for name, content in files.items():
            content = json.dumps(content, indent=2) if isinstance(content, dict) else content
            after[name] = content.encode() if isinstance(content, str) else content
        commit = sha_of(uuid4().bytes)
        repo.commits[commit] = {name: data for name, data in after.items() if data is not None}
        repo.head = commit
        return repo

    def rename(self, old, new):
        repo = self.repos[new.lower()] = self.moved[old.lower()] = self.repos.pop(old.lower())
        repo.path = new
        return repo

    def by_id(self, number):
        return next((repo for repo in self.repos.values() if str(repo.id) == number), None)

    def send(self, url, delivery):
        headers, body = delivery
        return self._hooks.post(url, content=body, headers=headers)

    def is_authorised(self, request):
        return (
            not self.is_revoked and request.headers.get("authorization") == f"Bearer {self.token}"
        )

    def page(self, request, items):
        size = min(int(request.query_params.get("per_page", 20)), self.page_size)
        number = int(request.query_params.get("page", 1))
        following = request.url.include_query_params(page=number + 1)
        link = {"Link": f'<{following}>; rel="next"'} if len(items) > number * size else {}
        return JSONResponse(items[(number - 1) * size : number * size], headers=link)

    async def _app(self, scope, receive, send):
        request = Request(scope, receive)
        self.calls.append(request)
        while not self.gate.is_set():
            await asyncio.sleep(0.02)
        reply = self.intercept(request) or self._answer(request)
        if reply.status_code == 200:
            tag = reply.headers["ETag"] = f'W/"{sha_of(reply.body)}"'
            if request.headers.get("if-none-match") == tag:
                reply = Response(status_code=304, headers={"ETag": tag})
        request.state.status = reply.status_code
        await reply(scope, receive, send)

    def _answer(self, request):
        if not self.is_authorised(request):
            return JSONResponse({"message": "Bad credentials"}, 401)
        for pattern, name in self.routes:
            if found := pattern.fullmatch(request.scope["raw_path"].decode()):
                reply = getattr(self, name)(request, *map(unquote, found.groups("")))
                if reply is not None:
                    return reply if isinstance(reply, Response) else JSONResponse(reply)
        return JSONResponse({"message": "Not Found"}, 404)
