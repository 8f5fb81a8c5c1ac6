"""Task queues and calls over a broker, where the sender depends on a named handler."""

import posixpath

from graphcore.facts.services import Form, Protocol
from repomesh_scanner.evaluator.values import Function, Value, string
from repomesh_scanner.frameworks.messages.amqp import AMQP
from repomesh_scanner.frameworks.messages.ends import Transport, library
from repomesh_scanner.frameworks.rules import annotations, calls
from repomesh_scanner.frameworks.selectors import (
    NAME,
    OWNER,
    RECEIVER,
    SUBJECT,
    SUBJECT_NAME,
    TARGET,
    Match,
    arg,
    args,
    concat,
)

TASK = Transport(Protocol.UNKNOWN, Form.QUEUE)
BULL = Transport(Protocol.REDIS, Form.QUEUE)


def _dotted_name(match: Match, task: Value) -> list[Value]:
    """Celery names a task after its module and function."""
    if not isinstance(task, Function):
        return []
    path = task.scope.module.path
    inside = posixpath.relpath(path, match.evaluator.tree.component_of(path))
    module = inside.removeprefix("src/").removesuffix(".py").removesuffix("/__init__")
    return [string(f"{module.replace('/', '.')}.{task.scope.name}")]


_CALLED_TASK = TARGET.functions
_DECLARED = _CALLED_TASK.annotation("task shared_task")
_BULL = r"bull(mq)?\b|bee-queue"
_ON_QUEUE = RECEIVER.of(rf"^({_BULL})").then(
    lambda _, queue: [link for link in getattr(queue, "chain", list)() if link.invocation][-1:]
)
_NEST_BULL = library(r"@nestjs/bull")
_NAMEKO = library("nameko")
_SERVICE = OWNER.member("name")

RULES = (
    TASK.handles(
        "python",
        annotations(
            "task shared_task",
            "celery",
            needs="celery|.*celery",
            loosely=r"(?i)(app|celery)\w*\.task",
        ),
        arg("name") | SUBJECT.then(_dotted_name),
    ),
    TASK.requests(
        "python",
        calls("send_task", needs=".*celery"),
        arg(0, "name"),
        payload=arg(1, "args", "kwargs"),
    ),
    TASK.requests(
        "python",
        calls("signature", **library("celery", called="app|celery")),
        arg(0).not_objects,
        payload=arg(1, "args", "kwargs"),
    ),
    TASK.requests(
        "python",
        calls("delay apply_async", needs=".*celery"),
        _DECLARED.arg("name") | _CALLED_TASK.then(_dotted_name),
        when=_DECLARED,
        payload=args(),
    ),
    TASK.requests("javascript", calls("createTask", needs="celery-node"), arg(0)),
    TASK.requests(
        "go", calls("NewTask", **library(r"github\.com/hibiken/asynq")), arg(0), payload=arg(1)
    ),
    TASK.handles(
        "go",
        calls("HandleFunc Handle", **library(r"github\.com/hibiken/asynq")),
        arg(0),
        handler=arg(1),
    ),
    BULL.requests(
        "javascript",
        calls("add addBulk createJob", **library(_BULL)),
        _ON_QUEUE.arg(0).not_objects,
        payload=arg(1) | arg(0),
    ),
    BULL.handles(
        "javascript", calls("process", **library(_BULL)), _ON_QUEUE.arg(0), handler=arg(-1)
    ),
    BULL.handles("javascript python", calls("Worker", **library("bullmq")), arg(0), handler=arg(1)),
    BULL.requests("javascript", annotations("InjectQueue", **_NEST_BULL), arg(0)),
    BULL.handles(
        "javascript",
        annotations("Processor", **_NEST_BULL),
        arg(0).not_objects | arg(0).option("name"),
    ),
    # Nameko's own spellings on RabbitMQ.
    AMQP.handles(
        "python",
        annotations("rpc", **_NAMEKO),
        concat(_SERVICE, ".", SUBJECT_NAME),
        exchange="nameko-rpc",
    ),
    AMQP.requests(
        "python",
        calls(
            "*",
            r"^nameko\.rpc\.(RpcProxy|ServiceRpc)\.\w+\Z",
            needs="nameko",
            in_files_with="RpcProxy ServiceRpc",
        ),
        concat(RECEIVER.made_by("RpcProxy ServiceRpc").arg(0), ".", NAME),
        exchange="nameko-rpc",
        payload=args(),
    ),
    AMQP.sends(
        "python",
        calls(
            "*",
            r"^nameko\.events\.EventDispatcher\Z",
            needs="nameko",
            in_files_with="EventDispatcher",
        ),
        arg(0),
        exchange=concat(_SERVICE, ".events"),
        payload=arg(1),
        when=arg(0),
    ),
    AMQP.receives(
        "python",
        annotations("event_handler", **_NAMEKO),
        arg(1),
        exchange=concat(arg(0), ".events"),
    ),
)
