"""Rules for brokers' clients, for frameworks on top of them, and for home-made buses."""

from repomesh_scanner.frameworks.messages import (
    amqp,
    aws,
    brokers,
    buses,
    frameworks,
    jvm,
    kafka,
    nats,
    node,
    php,
    presumed,
    redis,
    shared,
    tasks,
    topics,
)

_OF_LIBRARIES = tuple(
    rule
    for module in (amqp, aws, brokers, frameworks, jvm, kafka, nats, node, redis, tasks, topics)
    for rule in module.RULES
)
RULES = (*_OF_LIBRARIES, *buses.RULES, *php.RULES, *shared.rules(_OF_LIBRARIES), *presumed.RULES)
