"""Small services that send and take payloads."""

from tests.support.checks import python

COMPOSE = """services:
  orders: {image: acme/orders}
  web:
    image: acme/web
    environment: {ORDERS_URL: "http://orders:8000"}
"""
PROTO = """syntax = "proto3";
package shop;
service Orders { rpc Get(Ask) returns (Order); }
message Ask { %s }
message Order { %s }
"""
RPC_CLIENT = """import grpc, orders_pb2, orders_pb2_grpc
stub = orders_pb2_grpc.OrdersStub(grpc.insecure_channel("orders:50051"))
order = stub.Get(orders_pb2.Ask(order_id="1"))
print(order.total_cents)
"""
RPC_SERVER = """import grpc, orders_pb2_grpc
class Orders(orders_pb2_grpc.OrdersServicer):
    def Get(self, request, context):
        return find(request.order_id)
orders_pb2_grpc.add_OrdersServicer_to_server(Orders(), grpc.server(None))
"""


def model(name, fields):
    return f"class {name}(BaseModel):\n" + "".join(f"    {f}\n" for f in fields.split("; "))


def producer(fields=None, imported=None):
    declared = f"from {imported} import Event\n" if imported else model("Event", fields)
    code = (
        "from kafka import KafkaProducer\nfrom pydantic import BaseModel\n"
        f"{declared}def place(event: Event):\n"
        '    KafkaProducer().send("order.placed", event.model_dump_json(by_alias=True))\n'
    )
    return python("orders") | {"orders.py": code}


def consumer(fields=None, imported=None, body="print(event.total)"):
    """Its handler's body is line 5."""
    code = (
        f"from faststream.kafka import KafkaBroker\nfrom {imported or 'models'} import Event\n"
        f'@KafkaBroker().subscriber("order.placed")\nasync def bill(event: Event):\n    {body}\n'
    )
    models = "from pydantic import BaseModel\n" + model("Event", fields or "pass")
    return python("billing") | {"bill.py": code, "models.py": models, "CODEOWNERS": "* @acme/pay"}


def server(request, reply):
    code = (
        "from fastapi import FastAPI\nfrom pydantic import BaseModel\napp = FastAPI()\n"
        f'{model("New", request)}{model("Made", reply)}@app.post("/orders")\n'
        "def place(new: New) -> Made: ...\n"
    )
    return python("orders") | {"main.py": code}


def client(sent="email: 'a'", read="id"):
    """It sends on line 2 and reads on line 3."""
    code = (
        "const reply = await fetch(`${process.env.ORDERS_URL}/orders`,\n"
        f"  {{ method: 'POST', body: JSON.stringify({{ {sent} }}) }});\n"
        f"console.log((await reply.json()).{read});\n"
    )
    return {"package.json": '{"name": "web"}', "web.mjs": code}
