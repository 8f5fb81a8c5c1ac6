"""The keys and buckets of workloads, settings and the names that components go by."""

import re
from itertools import zip_longest

from graphcore.identity.services import fold

# The scope of the settings in a component's own files.
OWN_SCOPE = "own"
# Every setting is filed under this scope too, for a component that no workload is known to run.
ANY_SCOPE = "any"
# The bucket of the programs that share a package.
PROGRAMS = "programs"
# Of the addresses that only the bare text of a configuration file shows. They fill no hole.
SIGHTED_SCOPE = "sighted"

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_FILLER = re.compile(
    "(micro)?services?|svc|srv|ms|api|server|app|application|http|grpc|rest|upstream"
)
# What it is written in, after a name: `cart-go`.
_STACK = re.compile(
    "(next|nest|node|react|vue)(js)?|angular|go(lang)?|java|spring|py(thon)?|django|flask|fastapi"
    "|dotnet|rust|rails|laravel|php|js|ts"
)
_PLAIN_WORD = re.compile(
    r"(base|api|app|server|service)?(url|uri|host|hostname|addr|address|endpoint|port|path|name)s?"
    r"|(micro)?services?|svc|ms|apis?|base|apps?|application|server|backend|remote|internal|https?"
    "|grpc|rest|client|clients|public|next|nuxt|vite|react|vue|expo|ng|env|config|settings|options"
    "|default|root|prefix|domain|origin|target|upstream|gateway|proxy|tcp|[0-9]+|local|dev|prod|main|my|this"
    r"|self|props|properties|kafka|rabbit|rabbitmq|amqp|nats|redis|sqs|sns|mqtt|pubsub|aws|broker"
    r"|topics?|queues?|exchange|subject|channel|stream|input|output|in|out|consumer|producer|key"
    r"|routing|db|database|connection|strings?|spring|datasource|bootstrap|servers|v\d+|graphql"
)
# Services that are named with such a word.
_PLAIN_NAME = re.compile(
    "(address|client|gateway|channel|stream|exchange|broker)(es|s)? (service|svc)"
)
_ADDRESS_NAME = re.compile(
    r"(?i)(ur[il]s?|host(name)?|addr(ess)?|endpoints?|upstream|target|backend"
    r"|(\A|[._:-])(service|svc|api|ms|server|gateway))([_.-]?(base|prefix|port|root))?\Z"
)
_MAX_SUFFIXES = 5


def words_of(name: str) -> list[str]:
    """The lower-case words of `ORDERS_URL`, `ordersUrl` or `orders.base-url`."""
    return [word.lower() for word in _WORD.findall(name)]


def telling_words(name: str) -> list[str]:
    """`orders` of `ORDERS_SERVICE_URL`, and nothing of `API_BASE_URL`."""
    words = words_of(name)
    return [
        word
        for word, following in zip_longest(words, words[1:], fillvalue="")
        if not _PLAIN_WORD.fullmatch(word) or _PLAIN_NAME.fullmatch(f"{word} {following}")
    ]


def is_named_as_an_address(name: str) -> bool:
    return bool(_ADDRESS_NAME.search(name, max(len(name) - 17, 0)))


def suffixes(name: str) -> list[str]:
    """The name without its first word, without its first two, and so on."""
    words = words_of(name)
    return ["-".join(words[start:]) for start in range(1, len(words))][-_MAX_SUFFIXES:]


def stem(name: str) -> str:
    """What `orders`, `order-service` and `Orders.API` share. Empty for a name such as `api`."""
    words = [word for word in words_of(name) if not _FILLER.fullmatch(word)]
    kept = "".join(words[:1] + [word for word in words[1:] if not _STACK.fullmatch(word)])
    return re.sub("(?<=..)(ies|es|[eys])$", "", re.sub("(micro)?service$", "", kept))


def stem_bucket(name: str) -> str:
    return f"stem:{stem(name)}"


def suffix_bucket(name: str) -> str:
    """Of the components whose names end so, as `shop-orders` does in `orders`."""
    return f"suffix:{stem(name)}"


def workload_scope(stack: str, environment: str, name: str) -> str:
    return f"workload/{stack}/{environment}/{name}"


def config_map_scope(name: str) -> str:
    return f"configmap/{name}"


def served_scope(application: str) -> str:
    """Of what a config repository holds for an application."""
    return f"served/{fold(application)}"


def served_port_key(application: str) -> str:
    return f"served-port/{fold(application)}"


def setting_key(scope: str, name: str) -> str:
    return f"setting:{scope}:{fold(name)}"


def program_key(package: str) -> str:
    return f"program-of:{package}"


def package_in(program_key: str) -> str:
    return program_key.partition(":")[2]


def addresses_bucket(scope: str) -> str:
    """Of the settings of a scope that may be addresses."""
    return f"addresses:{scope}"


def chosen_host_key(host: str) -> str:
    return f"chosen-host:{host.lower()}"


def host_bucket(host: str) -> str:
    return f"host:{host.lower()}"


def runs_bucket(name: str) -> str:
    return f"runs:{stem(name) or fold(name)}"


def built_bucket(folder: str) -> str:
    return f"built:{folder}"
