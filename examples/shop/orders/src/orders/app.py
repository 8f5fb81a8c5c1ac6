import os
from uuid import uuid4

import httpx
from aiokafka import AIOKafkaProducer
from fastapi import FastAPI
from pydantic import BaseModel
from shop_money import Money, total

CATALOG_URL = os.environ["CATALOG_URL"]
ORDER_PLACED = "order.placed"

app = FastAPI()


class NewOrder(BaseModel):
    email: str
    skus: list[str]


class OrderPlaced(BaseModel):
    order_id: str
    email: str
    total_cents: int


def price_of(sku: str) -> Money:
    product = httpx.get(f"{CATALOG_URL}/products/{sku}").raise_for_status().json()
    return Money(product["priceCents"])


@app.post("/orders")
async def place_order(order: NewOrder) -> OrderPlaced:
    amount = total(price_of(sku) for sku in order.skus)
    event = OrderPlaced(order_id=uuid4().hex, email=order.email, total_cents=amount.cents)
    async with AIOKafkaProducer(bootstrap_servers=os.environ["KAFKA_BROKERS"]) as producer:
        await producer.send_and_wait(ORDER_PLACED, event.model_dump_json().encode())
    return event
