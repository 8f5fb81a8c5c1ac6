"""Rules for brokers' clients, for frameworks on top of them, and for home-made buses."""

from repomesh_scanner.frameworks.messages import (
    amqp,
    aws,
    brokers,
    frameworks,
    jvm,
    kafka,
    nats,
    node,
    redis,
    tasks,
    topics,
)
from repomesh_scanner.frameworks.messages.buses import by_type, factories, php, shared

_OF_LIBRARIES = tuple(
    rule
    for module in (amqp, aws, brokers, frameworks, jvm, kafka, nats, node, redis, tasks, topics)
    for rule in module.RULES
)
RULES = (*_OF_LIBRARIES, *by_type.RULES, *factories.RULES, *php.RULES, *shared.rules(_OF_LIBRARIES))
