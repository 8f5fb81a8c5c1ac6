"""The keys of pipelines, infrastructure code, images and ownership."""

from graphcore.identity.keys import split_key

# Under these a repository provides its rules of ownership.
CODEOWNERS = "__codeowners__"
CATALOG_OWNERS = "__catalog_owners__"
# Provided by each Dockerfile.
BUILDS_IMAGE = "__builds_image__"
# In an image's name, the registry and namespace that are not known.
ANY_REGISTRY = "*/"

PUBLIC_TERRAFORM_REGISTRIES = ("registry.terraform.io", "registry.opentofu.org")
_DOCKER_HUB = ("docker.io", "index.docker.io", "registry-1.docker.io", "registry.hub.docker.com")


def source_key(url: str, path: str | None = None) -> str:
    """A file or folder that others take straight from a repository."""
    return f"source:{url}" if path in (None, "", ".") else f"source:{url}//{path}"


def image_key(name: str) -> str:
    """From an image's name without its tag. Docker Hub's own prefixes are dropped."""
    name = name.lower()
    host, _, rest = name.partition("/")
    return "image:" + (rest if host in _DOCKER_HUB and rest else name).removeprefix("library/")


def image_bucket(key: str) -> str:
    """Where an image is found by its last name alone."""
    return "image-name:" + split_key(key)[1].rpartition("/")[2]


def chart_key(name: str) -> str:
    return f"chart:{name}"


def module_key(host: str | None, address: str, folder: str | None = None) -> str:
    """A Terraform registry's module, from `namespace/name/system`."""
    host = (host or PUBLIC_TERRAFORM_REGISTRIES[0]).lower()
    if host in PUBLIC_TERRAFORM_REGISTRIES:
        host = PUBLIC_TERRAFORM_REGISTRIES[0]
    return f"terraform:{host}/{address.lower()}" + (f"//{folder}" if folder else "")


def split_module_key(key: str) -> tuple[list[str], str | None]:
    """The host and the parts of the address, then the folder."""
    address, _, folder = split_key(key)[1].partition("//")
    return address.split("/"), folder or None


def team_key(handle: str) -> str:
    return f"team:@{handle.strip().lstrip('@').lower()}"


def entity_key(kind: str, namespace: str, name: str) -> str:
    """An entity of a Backstage catalog."""
    return f"entity:{kind}:{namespace}/{name}".lower()
