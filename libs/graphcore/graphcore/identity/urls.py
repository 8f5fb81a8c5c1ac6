"""One spelling for each repository's URL."""

import posixpath
import re
from urllib.parse import unquote, urlsplit

LOCAL = "local://"

_SCHEMES = {"http", "https", "ssh", "git"}
# The user part is possessive, or `user:password@` could be read as a host and a path.
_SCP_LIKE = re.compile(r"(?>[^/]*@)?+(?P<host>[\w-]{2}[\w.-]*+):(?!//)(?P<path>.+)")
# npm writes scp-like addresses behind a scheme: git+ssh://git@host:group/repo.git
_SCHEME_BEFORE_SCP = re.compile(r"^(ssh://(?>[^/]*@)?+[\w.-]+):(?!\d+/)")
# A password that was not escaped may hold a slash. A port or a variable is no password.
_USER_INFO = re.compile(r"(?<=://)(?:[^/\s]*@|[\w.%+-]{0,200}+:(?!\d++/|[${%])[^\s@\"']{1,200}+@)")
_SSH_HOSTS = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
}
# GitLab nests groups 20 deep.
_MAX_SEGMENTS = 25
_TWO_LEVEL_HOSTS = {"github.com", "bitbucket.org", "codeberg.org"}


def canonical_url(spelling: str) -> str | None:
    """Return `host/group/repo` for any spelling of a git URL, or None if it names no host.

    Scheme, credentials, port, letter case, `.git`, query and fragment are dropped. The port goes
    because one repository is served on different ports over SSH and HTTPS.
    """
    text = re.sub(r"^(scm:git:|git::|git\+)+", "", spelling.strip(), flags=re.IGNORECASE)
    if text.lower().startswith("http"):
        text = without_credentials(text)
    if "://" not in text and (scp := _SCP_LIKE.fullmatch(text)):
        text = f"ssh://{scp['host']}/{scp['path']}"
    try:
        parts = urlsplit(_SCHEME_BEFORE_SCP.sub(r"\1/", text))
    except ValueError:
        return None
    if parts.scheme.removesuffix("+git") not in _SCHEMES or not parts.hostname:
        return None
    host = parts.hostname.removeprefix("www.").rstrip(".")
    path = unquote(parts.path).lower().partition("/-/")[0]
    host, segments = _on_host(_SSH_HOSTS.get(host, host), [s for s in path.split("/") if s])
    url = "/".join([host, *segments]).removesuffix(".git").rstrip("/")
    return url if "/" in url and url.isprintable() else None


def _on_host(host: str, segments: list[str]) -> tuple[str, list[str]]:
    if host in _TWO_LEVEL_HOSTS:
        return host, segments[:2]
    if host in ("ssh.dev.azure.com", "vs-ssh.visualstudio.com"):
        return "dev.azure.com", segments[1:]
    if host == "dev.azure.com":
        return host, [segment for segment in segments if segment != "_git"]
    if host.endswith(".visualstudio.com"):
        return _on_host("dev.azure.com", [host.partition(".")[0], *segments])
    # Bitbucket Data Center puts /scm before the project over HTTPS, and not over SSH.
    if len(segments) == 3 and segments[0] == "scm":
        return host, segments[1:]
    return host, segments


def local_url(name: str) -> str:
    """The identity of a repository that has no origin."""
    return LOCAL + name


def relative_url(base: str, relative: str) -> str | None:
    """Resolve `../other.git` against a canonical URL, as git does for submodules."""
    if base.startswith(LOCAL):
        name = posixpath.normpath(posixpath.join("/", base.removeprefix(LOCAL), relative))
        return local_url(name.strip("/").removesuffix(".git"))
    host, _, path = base.partition("/")
    return canonical_url(f"https://{host}{posixpath.normpath(posixpath.join('/', path, relative))}")


def urls_within(module_path: str) -> list[str]:
    """The repository URLs that a path such as `host/group/repo/sub/v2` may hold, longest first."""
    leading = module_path.lower().split("/")[:_MAX_SEGMENTS]
    segments = [segment.removesuffix(".git") for segment in leading]
    if "." not in segments[0]:
        return []
    return ["/".join(segments[:end]) for end in range(len(segments), 1, -1)]


def without_credentials(text: str) -> str:
    """Remove `user:password@` from every URL in a text."""
    return _USER_INFO.sub("", text)
