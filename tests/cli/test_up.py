import re
import signal
from contextlib import contextmanager

import httpx
import tenacity

from tests.support.command import Command
from tests.support.repos import npm, write_repo


@contextmanager
def up(repomesh, *paths):
    """Yield the server's URL. It starts as a shell's background job does, deaf to SIGINT."""
    deaf = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_IGN)}
    with repomesh.start("up", *paths, "--port", 0, **deaf) as process:
        try:
            yield next(
                url for line in process.stderr for url in re.findall(r"http://[\d.]+:\d+", line)
            )
            process.terminate()
            assert (process.wait(60), process.stderr.read()) == (0, "")
        finally:
            process.kill()


def test_up_follows_its_paths_and_sees_a_separate_scan_at_once(repomesh, tmp_path):
    watched = tmp_path / "watched"
    write_repo(watched / "sdk", npm("sdk"))
    write_repo(watched / "web", npm("web"))
    headers = {"Authorization": f"Bearer {repomesh('token', 'create', '--admin').stdout.strip()}"}

    with up(repomesh, watched) as url, httpx.Client(base_url=url, headers=headers) as http:

        def sdk():
            return http.get("/api/v1/repositories/sdk/neighbours").json()

        @tenacity.retry(
            stop=tenacity.stop_after_delay(60), wait=tenacity.wait_fixed(0.1), reraise=True
        )
        def soon(dependents, stale=()):
            assert [repo["name"] for repo in sdk()["downstream"]] == dependents
            assert [gap["repo"] for gap in sdk()["gaps"]] == list(stale)

        assert sdk()["downstream"] == []
        repomesh("scan", write_repo(tmp_path / "apart", npm("apart", "sdk")))
        assert [repo["name"] for repo in sdk()["downstream"]] == ["apart"]

        write_repo(watched / "web", npm("web", "sdk"))
        soon(["apart", "web"])
        write_repo(watched / "new", npm("new", "sdk"))
        soon(["apart", "new", "web"])
        write_repo(watched / "web", npm("web"))
        soon(["apart", "new"])
        (watched / "new").rename(tmp_path / "moved")
        soon(["apart", "new"], stale=["new"])


def test_questions_and_decisions_go_to_the_server(repomesh, tmp_path):
    write_repo(tmp_path / "repos/sdk", npm("sdk"))
    write_repo(tmp_path / "repos/web", npm("web", "sdk"))

    with up(repomesh, tmp_path / "repos") as url:

        def remote(token):
            return Command(REPOMESH_URL=url, REPOMESH_TOKEN=token, REPOMESH_HOME=tmp_path / "none")

        admin = remote(repomesh("token", "create", "--admin").stdout)
        admin("team", "create", "platform", "--handle", "acme/platform")
        admin("team", "add", "platform", "ada", "--role", "lead")
        admin("repo", "move", "sdk", "platform")
        ada = remote(admin("token", "create", "--member", "ada").stdout)

        assert "is proposed" in ada("edge", "declare", "web", "sdk", "--kind", "api").stdout
        ada("edge", "declare", "web", "sdk", "--kind", "data")
        assert "--kind api --source manual" in ada("edge", "confirm", "web", "sdk", exits=2).stderr
        ada("edge", "dismiss", "web", "sdk", "--reason", "retiring")
        assert {edge["status"] for edge in ada.json("edges")} == {"dismissed"}
        assert re.search(r"ada +pair.dismissed +web -> sdk +retiring", ada("decisions").stdout)
        assert "Only a LEAD" in ada("repo", "delete", "web", exits=2).stderr
    assert "Cannot reach" in ada("whoami", exits=2).stderr
    assert not (tmp_path / "none").exists()
