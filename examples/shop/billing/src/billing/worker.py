import os

from faststream import FastStream
from faststream.kafka import KafkaBroker
from pydantic import BaseModel
from shop_money import Money
from shop_tax_tables import STANDARD_RATE

broker = KafkaBroker(os.environ["KAFKA_BROKERS"])
app = FastStream(broker)


class Order(BaseModel):
    order_id: str
    email: str
    total_cents: int


@broker.subscriber("order.placed", group_id="billing")
async def invoice(order: Order) -> None:
    due = Money(order.total_cents).times(1 + STANDARD_RATE)
    print(f"Invoice {order.order_id} to {order.email}: {due.cents} cents")
