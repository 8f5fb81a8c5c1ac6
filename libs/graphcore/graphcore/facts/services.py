"""Traits of links between running services. `service_facts` makes facts of them."""

from enum import StrEnum

from msgspec import Struct

from graphcore.facts.deployment import DeploymentTraits
from graphcore.facts.text import Text


class HttpCall(Struct, frozen=True, omit_defaults=True, tag="http-call"):
    # Whole, or from the path on. A client that names a service has the URL `http://NAME/...`.
    url: Text
    # None for any method.
    method: str | None = None
    # An API version that a header gives.
    version: str | None = None
    # It may be no call at all, so only a host that leads to a component makes it one.
    weak: bool = False
    # Made by the platform, as an Ingress's is, and not by the component whose folder declares it.
    at_edge: bool = False


class Route(Struct, frozen=True, omit_defaults=True, tag="route"):
    # With all prefixes, in the framework's spelling of parameters. `/**` ends a wildcard.
    path: Text
    method: str | None = None
    version: str | None = None
    # Where a gateway sends it. What `/**` matched in the path takes the place of `/**` here.
    forwards_to: Text | None = None
    # The public host that it answers for.
    host: str | None = None
    # A gateway that is part of the deployment and no service: callers depend on its targets.
    transparent: bool = False
    # Served by the platform, and not by the component whose folder declares it.
    at_edge: bool = False
    # A front end's own proxy, which the pages of no other front end reach.
    for_own_pages: bool = False
    # The application that serves it, where a config repository holds it.
    served_by: str | None = None
    # Known from an API document, which a client may have copied.
    documented: bool = False


class GrpcCall(Struct, frozen=True, omit_defaults=True, tag="grpc-call"):
    # With its proto package, if that is known.
    service: str
    method: str
    address: Text | None = None
    # Only the names of the client and of its method suggest it, so a handler must bear it out.
    presumed: bool = False


class GrpcServer(Struct, frozen=True, omit_defaults=True, tag="grpc-server"):
    service: str
    # None for the registration of the whole service; a name for that method's handler.
    method: str | None = None


class GraphqlCall(Struct, frozen=True, omit_defaults=True, tag="graphql-call"):
    url: Text | None = None


class LeadKind(StrEnum):
    # Written out in code.
    ADDRESS = "address"
    # Given to a client or a registry that a rule knows.
    CLIENT = "client"
    # Under keys such as `routes` or `upstream` in a configuration file.
    FORWARD = "forward"
    # A variable or a key that code reads.
    SETTING = "setting"
    # A name such as `ordersUrl`, which may be bound to a setting.
    FIELD = "field"
    # A word given as a host, a client's name or the like.
    NAME = "name"
    PATH = "path"
    # Its text is the name of a client or a stub.
    METHOD = "method"


class Lead(Struct, frozen=True, omit_defaults=True, tag="lead"):
    """What the bare text of a file suggests that its component calls."""

    kind: LeadKind
    text: Text
    # The variable or key that an address is given to, or the methods that a client may be asked.
    names: tuple[str, ...] = ()
    # Its file names gRPC, and its line does not name HTTP.
    near_grpc: bool = False


class Protocol(StrEnum):
    KAFKA = "kafka"
    AMQP = "amqp"
    NATS = "nats"
    REDIS = "redis"
    SQS = "sqs"
    SNS = "sns"
    EVENTBRIDGE = "eventbridge"
    PUBSUB = "pubsub"
    SERVICE_BUS = "servicebus"
    MQTT = "mqtt"
    JMS = "jms"
    PULSAR = "pulsar"
    ROCKETMQ = "rocketmq"
    NSQ = "nsq"
    # A bus or framework that hides its transport. It matches every protocol.
    UNKNOWN = "any"


class Form(StrEnum):
    TOPIC = "topic"
    QUEUE = "queue"
    SUBJECT = "subject"
    STREAM = "stream"
    # Keyed by the name of the event's type.
    EVENT = "event"


class Presumption(StrEnum):
    """What tells the side of an end that no library's rule read. The surest comes first."""

    # The words of the call that is given the name, as in `bus.publish(name)`.
    CALL = "call"
    # Those of the name's own label, or of the function, class or file around it.
    SURROUNDINGS = "surroundings"
    # The component only sends, or only receives, and has an end that nothing names.
    ROLE = "role"
    # It is found beside other ends of its side, which all have names and may be all there are.
    BESIDE = "beside"
    # It calls another package's method, which may name a channel itself.
    PACKAGE = "package"
    # It may be of either side, or a request or not, and is stated as both.
    EITHER = "either"


SUREST_FIRST = (None, *Presumption)


class Channel(Struct, frozen=True, omit_defaults=True, tag="channel"):
    """One end of a message."""

    protocol: Protocol
    form: Form
    # With an exchange, this is the routing key or the binding's pattern; `()` if there is none.
    # A receiver's name may hold its protocol's wildcards.
    name: Text
    # None for AMQP's default exchange, where the name is that of a queue.
    exchange: Text | None = None
    broker: Text | None = None
    # A request or a task for a named handler, so that the sender is the dependent.
    request: bool = False
    # The name is a regular expression.
    regex: bool = False
    presumed: Presumption | None = None

    @property
    def is_stated(self) -> bool:
        """Whether it is sure enough to be shown though it has no other side."""
        return self.presumed in (None, Presumption.CALL)


class Binding(Struct, frozen=True, omit_defaults=True, tag="binding"):
    """A queue or subscription gets what an exchange or topic is sent."""

    protocol: Protocol
    queue: Text
    exchange: Text
    # The routing key or pattern. `()` takes everything.
    pattern: Text = ()


class Entity(Struct, frozen=True, omit_defaults=True, tag="entity"):
    table: str
    # Its URL or connection string. None stands for the one that the component's settings name.
    database: Text | None = None


class Value(Struct, frozen=True, omit_defaults=True, tag="value"):
    """A component's port, or a shared package's constant."""

    text: Text


class Described(Struct, frozen=True, tag="described"):
    """A schema lists an RPC or a root field."""

    key: str


RemoteCall = HttpCall | GrpcCall | GraphqlCall
ServiceProvideTraits = (
    RemoteCall
    | Described
    | Route
    | GrpcServer
    | Channel
    | Binding
    | Entity
    | Value
    | DeploymentTraits
)
ServiceUseTraits = RemoteCall | Lead | Channel | Entity
