"""Contracts and their drift, as answers show them."""

from typing import Literal

from graphcore.contracts.compare import Problem
from graphcore.model import Model


class ContractField(Model):
    # Such as `items[].sku`.
    name: str
    type: str
    required: bool
    nullable: bool


class Side(Model):
    # The id of the contract.
    contract: str
    repo: str
    component: str
    path: str
    line: int
    symbol: str | None
    owners: list[str]


class PayloadContract(Side):
    """What one place writes to, or reads from, a topic, queue or route."""

    # The key that it is a contract on.
    key: str
    subject: str
    part: str
    side: Literal["producer", "consumer"]
    rejects_unknown: bool
    fields: list[ContractField]


class Drift(Model):
    severity: Literal["breaking", "info"]
    problem: Problem
    key: str
    subject: str
    part: str
    field: str
    message: str
    # Each at the field, where it has a place.
    producer: Side
    consumer: Side
