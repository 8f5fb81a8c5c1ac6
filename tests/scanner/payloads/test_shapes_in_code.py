# ruff: noqa: E501
import pytest

from tests.support.shapes import payloads_of

FASTSTREAM = """
from faststream.kafka import KafkaBroker
broker = KafkaBroker()
"""
KAFKA = """
import json
from kafka import KafkaConsumer, KafkaProducer
producer = KafkaProducer()
"""
EXPRESS = """
import express from "express";
const app = express();
"""

CASES = {
    "pydantic, with aliases, defaults, bases and nesting": (
        {
            "app.py": FASTSTREAM
            + """
from models import Order
@broker.subscriber("orders")
async def take(order: Order): ...
""",
            "models.py": """
from typing import Annotated, ClassVar, Optional
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel
class Base(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")
    event_id: str
class Item(BaseModel):
    sku: Annotated[str, Field(alias="SKU")]
    count: int = Field(default=1, gt=0)
class Order(Base):
    KIND: ClassVar[str] = "order"
    total_cents: int = Field(..., gt=0)
    note: Optional[str] = None
    coupon: str | None
    items: list["Item"]
    def total(self): ...
""",
        },
        "reads {eventId:string totalCents:integer note?:string|null coupon:string|null "
        "items:[{SKU:string count?:integer}]}!",
    ),
    "a dump writes attribute names unless asked for aliases": (
        {
            "app.py": KAFKA
            + """
from pydantic import BaseModel, Field
class Order(BaseModel):
    order_id: str = Field(alias="orderId")
    note: str | None = None
    @computed_field
    @property
    def tax(self) -> int: ...
def plain(order: Order):
    producer.send("a", order.model_dump_json().encode())
def aliased():
    order = Order(orderId="1")
    producer.send("b", json.dumps(order.model_dump(by_alias=True, exclude_none=True)))
def cut(order: Order):
    producer.send("c", value=order.model_dump(exclude={"note"}))
"""
        },
        "writes {order_id:string note:string|null tax:integer}",
        "writes {orderId:string note?:string|null tax:integer}",
        "writes {order_id:string tax:integer}",
    ),
    "dataclasses, attrs and TypedDicts": (
        {
            "app.py": KAFKA
            + """
import attrs
from dataclasses import asdict, dataclass, field
from typing import NotRequired, TypedDict
class Meta(TypedDict, total=False):
    source: str
class Event(TypedDict):
    id: int
    tags: NotRequired[list[str]]
    meta: Meta
@attrs.define
class Paid:
    cents: int = attrs.field()
@dataclass
class Order:
    id: str
    lines: list[int] = field(default_factory=list)
def one(event: Event):
    producer.send("a", json.dumps(event).encode())
def two():
    producer.send("b", json.dumps(attrs.asdict(Paid(1))))
def take():
    for message in KafkaConsumer("c"):
        Order(**json.loads(message.value))
"""
        },
        "writes {id:integer tags?:[string] meta:{source?:string}}",
        "writes {cents:integer}",
        "reads {id:string lines?:[integer]}!",
    ),
    "a dict, with what is added to it later": (
        {
            "app.py": KAFKA
            + """
def publish(topic, payload):
    producer.send(topic, json.dumps(payload).encode())
def place(order_id: str, note, rest):
    event = {"id": order_id, "count": 2, "buyer": {"email": f"{note}@x"}}
    event["paid"] = True
    if note:
        event["note"] = note
    publish("placed", event)
def cancel(rest):
    publish("cancelled", {"why": "late", **rest})
"""
        },
        "writes {id:string count:integer buyer:{email:string} paid:boolean note?}",
        "writes {why:string ...}",
    ),
    "the keys that a polling consumer reads": (
        {
            "app.py": KAFKA
            + """
def bill(order):
    for item in order["items"]:
        print(item["sku"], order.get("note"))
    if "coupon" in order:
        print(order["coupon"])
def run():
    consumer = KafkaConsumer("orders")
    for message in consumer:
        order = json.loads(message.value.decode())
        print(order["buyer"]["email"])
        bill(order)
"""
        },
        "reads {buyer:{email} items:[{sku}] note? coupon?}",
    ),
    "a consumer of several topics has no one shape": (
        {
            "app.py": KAFKA
            + """
for message in KafkaConsumer("a", "b"):
    print(json.loads(message.value)["x"])
"""
        },
    ),
    "a pika callback": (
        {
            "app.py": """
import json, pika
def on_message(channel, method, properties, body):
    data = json.loads(body)
    channel.basic_ack(method.delivery_tag)
    return data["id"]
pika.BlockingConnection().channel().basic_consume("orders", on_message)
"""
        },
        "reads {id}",
    ),
    "FastAPI and Flask": (
        {
            "a.py": """
from fastapi import Depends, FastAPI
from pydantic import BaseModel
app = FastAPI()
class Store:
    url: str
class New(BaseModel):
    email: str
class Made(New):
    id: int
@app.post("/a", response_model=list[Made])
def make(new: New, store: Store = Depends(Store)): ...
""",
            "b.py": """
from flask import Flask, jsonify, request
app = Flask(__name__)
@app.post("/b")
def make():
    data = request.get_json()
    if not data.get("ok"):
        return jsonify({"message": "no"}), 400
    return jsonify({"id": 1, "name": data["name"]}), 201
""",
        },
        "reads {email:string}",
        "writes [{email:string id:integer}]",
        "reads {ok? name}",
        "writes {id:integer name}",
    ),
    "a Python client, and the caller that it returns the reply to": (
        {
            "app.py": """
import requests
def create(email: str):
    reply = requests.post("http://orders/orders", json={"email": email})
    reply.raise_for_status()
    print(reply.status_code, reply.headers["etag"])
    return reply.json()
def main():
    print(create("a")["id"])
"""
        },
        "reads {id}",
        "writes {email:string}",
    ),
    "Express and fetch": (
        {
            "app.js": EXPRESS
            + """
app.post("/a", async (req, res) => {
  const { email, note = "" } = req.body;
  if (!email) return res.status(400).json({ message: "no" });
  const reply = await fetch("http://orders/orders", { method: "POST", body: JSON.stringify({ email, n: 1 }) });
  const order = await reply.json();
  res.json({ id: order.id, skus: order.items.map((item) => item.sku), tip: order.tip ?? 0 });
});
"""
        },
        "reads {email~ note?}",
        "writes {id skus:[] tip}",
        "reads {id~ items~:[{sku~}] tip?}",
        "writes {email n:integer}",
    ),
    "TypeScript types, with axios": (
        {
            "app.ts": """
import axios from "axios";
import { Page, Order, NewOrder } from "./types";
export async function place(order: NewOrder) {
  const { data } = await axios.post<Page<Order>>("http://orders/orders", order);
  return data;
}
""",
            "types.ts": """
interface Entity { id: string }
export interface Order extends Entity { total: number; note?: string | null; buyer: { email: string }; tags: string[] }
export type Page<T> = { items: T[] };
export type NewOrder = Omit<Order, "id" | "buyer"> & {
  // who asks, and why: a note
  by: "web" | "app"
};
""",
        },
        "reads {items:[{id:string total:number note?:string|null buyer:{email:string} "
        "tags:[string]}]}",
        "writes {total:number note?:string|null tags:[string] by:string}",
    ),
    "zod, with kafkajs": (
        {
            "app.ts": """
import { Kafka } from "kafkajs";
import { z } from "zod";
const Item = z.object({ sku: z.string() });
const orderSchema = z
  .object({ id: z.number().int(), note: z.string().default("secret"), items: z.array(Item) })
  .strict();
type Order = z.infer<typeof orderSchema>;
const kafka = new Kafka({});
export async function run() {
  const consumer = kafka.consumer({});
  await consumer.subscribe({ topic: "a" });
  await consumer.run({ eachMessage: async ({ message }) => {
    orderSchema.parse(JSON.parse(message.value.toString()));
  } });
}
export async function send(item: z.infer<typeof Item>) {
  await kafka.producer().send({ topic: "b", messages: [{ value: JSON.stringify(item) }] });
}
"""
        },
        "reads {id:integer note?:string items:[{sku:string}]}!",
        "writes {sku:string}",
    ),
    "Joi, which refuses other fields, and yup": (
        {
            "app.js": EXPRESS
            + """
import Joi from "joi";
import * as yup from "yup";
const orderSchema = Joi.object({ id: Joi.number().required(), note: Joi.string() });
const userSchema = yup.object({ name: yup.string().required(), age: yup.number().nullable() });
const unusedSchema = Joi.object({ no: Joi.string().required() });
app.post("/orders", (req, res) => { orderSchema.validate(req.body); });
app.post("/users", async (req, res) => { await userSchema.validate(req.body); });
"""
        },
        "reads {id:number note?:string}!",
        "reads {name:string age?:number|null}",
    ),
    "the fields that Ruby reads": (
        {
            "app.rb": """
require "bunny"
Bunny.new.create_channel.queue("orders").subscribe do |info, properties, body|
  order = JSON.parse(body)
  puts order["id"], order.dig("note"), settings["no"]
end
"""
        },
        "reads {id~ note?}",
    ),
    "the fields that PHP reads": (
        {
            "app.php": """<?php use PhpAmqpLib\\Message\\AMQPMessage;
$channel->basic_consume("orders", "", false, true, false, false, function ($message) {
    $order = json_decode($message->body, true);
    echo $order["id"], $settings["no"];
});
"""
        },
        "reads {id~}",
    ),
    "Nest, with class-validator": (
        {
            "main.ts": "app.useGlobalPipes(new ValidationPipe({ forbidNonWhitelisted: true }));",
            "dto.ts": """
import { IsOptional, IsString } from "class-validator";
export class NewOrder {
  @IsString()
  email: string;
  @IsOptional()
  @IsString({ each: true })
  note: string;
  count: number = 1;
}
""",
            "orders.ts": """
import { EventPattern, Payload } from "@nestjs/microservices";
import { NewOrder } from "./dto";
export class Orders {
  @EventPattern("placed")
  take(@Payload() order: NewOrder) {}
  @EventPattern("paid")
  paid(data: any) { return data.cents; }
}
""",
        },
        "reads {email:string note?:string count?:number}!",
        "reads {cents~}",
    ),
    "Go structs, in a handler and a client": (
        {
            "go.mod": "module example.com/app",
            "main.go": """
package main
import ("bytes"; "encoding/json"; "net/http")
type Base struct { ID string `json:"id"` }
type Cents int
type Order struct {
    Base
    Total Cents `json:"total"`
    Note *string `json:"note,omitempty"`
    Secret string `json:"-"`
    hidden int
    Tags []string
}
func place(w http.ResponseWriter, r *http.Request) {
    var body struct {
        Email string `json:"email"`
    }
    json.NewDecoder(r.Body).Decode(&body)
    println(body.Email)
    json.NewEncoder(w).Encode([]Base{})
}
func main() { http.HandleFunc("POST /a", place) }
func call() {
    data, _ := json.Marshal(Order{})
    request, _ := http.NewRequest("POST", "http://orders/b", bytes.NewReader(data))
    reply, _ := http.DefaultClient.Do(request)
    var made Base
    decoder := json.NewDecoder(reply.Body)
    decoder.DisallowUnknownFields()
    decoder.Decode(&made)
}
""",
        },
        "reads {email~:string}",
        "writes [{id:string}]",
        "reads {id~:string}!",
        "writes {id:string total:integer note?:string|null Tags:[string]}",
    ),
    "a Go consumer that polls": (
        {
            "main.go": """
package main
import ("encoding/json"; "github.com/segmentio/kafka-go")
type Order struct { ID string `json:"id" validate:"required"` }
func main() {
    reader := kafka.NewReader(kafka.ReaderConfig{Topic: "orders"})
    for {
        m, _ := reader.ReadMessage(nil)
        order := Order{}
        json.Unmarshal(m.Value, &order)
    }
}
"""
        },
        "reads {id:string}",
    ),
    "Java classes and records, with Spring": (
        {
            "Order.java": """
@JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
public class Order {
    private static final long serialVersionUID = 1L;
    @NotNull private String orderId;
    @JsonProperty("sum") private long totalCents;
    @JsonIgnore private String secret;
    private List<Line> lines = new ArrayList<>();
}
""",
            "Line.java": 'public record Line(@JsonProperty(value = "SKU") String sku, Optional<Double> weight) {}',
            "Orders.java": """
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.client.RestTemplate;
@RestController
class Orders {
    KafkaTemplate<String, Line> kafka;
    RestTemplate rest;
    @KafkaListener(topics = "a")
    void take(Order order) {}
    @KafkaListener(topics = "b")
    void text(String json) { Line line = mapper.readValue(json, Line.class); }
    @PostMapping("/c")
    ResponseEntity<List<Line>> post(@PathVariable Order other, @RequestBody Line line) {
        kafka.send("d", new Line(line.sku(), null));
        return rest.getForObject("http://stock/e", Line[].class);
    }
}
""",
        },
        "reads {order_id:string sum~:integer lines?:[{SKU~:string weight?:float|null}]}",
        "reads {SKU~:string weight?:float|null}",
        "reads {SKU~:string weight?:float|null}",
        "writes [{SKU:string weight:float|null}]",
        "writes {SKU:string weight:float|null}",
        "reads [{SKU~:string weight?:float|null}]",
    ),
    "Java's getters, and annotations that hold others": (
        {
            "Orders.java": """
import org.springframework.web.bind.annotation.*;
class Place { private String city; }
class Order {
    @Overrides({ @Override(name = "a", column = @Column(name = "b")) })
    private Place place;
    private String hidden;
    private int count;
    @JsonIgnore public String getHidden() { return hidden; }
    @JsonProperty("n") public int getCount() { return count; }
    public long getTotal() { return 1; }
}
@RestController
class Orders {
    @GetMapping("/a") ResponseEntity get() { return new ResponseEntity<>(new Order(), OK); }
}
"""
        },
        "writes {place:{city:string} n:integer total:integer}",
    ),
    "an item of a Go map is sent under its tags": (
        {
            "main.go": """
package main
import ("encoding/json"; "net/http")
type Product struct { PriceCents int `json:"price"` }
var products = map[string]Product{"mug": {PriceCents: 900}}
func get(w http.ResponseWriter, r *http.Request) {
    product, found := products[r.PathValue("sku")]
    json.NewEncoder(w).Encode(product)
}
func main() { http.HandleFunc("GET /a", get) }
"""
        },
        "writes {price:integer}",
    ),
    "a task takes arguments, which are no payload": (
        {"app.py": "from celery import shared_task\n@shared_task\ndef bill(order): order['id']"},
    ),
    "a field that would be left at zero is needed only if it is used": (
        {
            "Order.java": "public record Order(String id, String email, int total) {}",
            "Mailer.java": "class Mailer { void send(Order order) { order.email(); } }",
            "Orders.java": """
import org.springframework.kafka.annotation.KafkaListener;
class Orders { @KafkaListener(topics = "a") void take(Order order, Ack ack) { order.id(); } }
""",
        },
        "reads {id~:string email~:string total?:integer}",
    ),
    "a Feign client": (
        {
            "Stock.java": """
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.*;
record Ask(String skuCode) {}
record Level(int inStock) {}
@FeignClient(name = "stock")
interface Stock {
    @PostMapping("/levels")
    Level level(@RequestBody Ask ask);
}
""",
            "application.properties": "spring.jackson.property-naming-strategy=SNAKE_CASE",
        },
        "reads {in_stock~:integer}",
        "writes {sku_code:string}",
    ),
    "Kotlin data classes": (
        {
            "Orders.kt": """
import org.springframework.kafka.annotation.KafkaListener
data class Order(@SerialName("order_id") val id: String, val note: String? = null, val count: Int = 1, val tags: List<String>)
class Orders {
    @KafkaListener(topics = ["a"])
    fun take(order: Order) {}
}
"""
        },
        "reads {order_id:string note?:string|null count?:integer tags:[string]}",
    ),
    "C# classes, records and anonymous objects": (
        {
            "Program.cs": """
using Microsoft.AspNetCore.Builder;
using System.Net.Http.Json;
var app = WebApplication.CreateBuilder(args).Build();
app.MapPost("/a", (NewOrder order, IClock clock) => Results.Ok(new { OrderId = 1, order.Email }));
public record NewOrder([property: JsonPropertyName("mail")] string Email, int? Count = null);
public class Level {
    public required int InStock { get; set; }
    public string Note { get; set; } = "none";
    public List<string> Tags { get; init; }
    private int _cache;
}
public class Stock(HttpClient http) {
    public async Task Ask() { var level = await http.GetFromJsonAsync<Level>("http://stock/b"); }
}
"""
        },
        "reads {mail~:string Count?:integer|null}",
        "writes {orderId:integer email:string}",
        "reads {InStock:integer Note?:string Tags~:[string]}",
    ),
    "a generated type, decoded away from the loop that polls": (
        {
            "Consumer.cs": """
using Confluent.Kafka;
class Consumer {
    IConsumer<string, byte[]> _consumer;
    void Start() { _consumer.Subscribe("orders"); }
    void Run() { var result = _consumer.Consume(); Take(result.Message); }
    void Take(Message<string, byte[]> message) { Placed.Parser.ParseFrom(message.Value); }
}
"""
        },
        "reads {<Placed>}",
    ),
    "serde structs, with axum": (
        {
            "Cargo.toml": '[package]\nname = "app"\n[dependencies]\naxum = "0.8"',
            "src/main.rs": """
use axum::{routing::post, Json, Router};
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct NewOrder {
    total_cents: u64,
    /// Not `rename = "x"`.
    #[serde(default)]
    tags: Vec<String>,
    #[serde(rename = "memo")]
    note: Option<String>,
}
#[derive(Serialize)]
struct Made { #[serde(skip_serializing_if = "Option::is_none")] id: Option<i64> }
async fn place(Json(order): Json<NewOrder>) -> Json<Made> { todo!() }
fn main() { Router::new().route("/a", post(place)); }
""",
        },
        "reads {totalCents:integer tags?:[string] memo?:string|null}!",
        "writes {id?:integer|null}",
    ),
    "a type from another package is left for the graph to fill in": (
        {
            "app.py": FASTSTREAM
            + """
from acme_events import OrderPlaced
@broker.subscriber("orders")
async def take(order: OrderPlaced): ...
"""
        },
        "reads {<OrderPlaced>}",
    ),
    "a type that holds itself": (
        {
            "app.py": FASTSTREAM
            + """
class Node:
    children: list["Node"]
@broker.subscriber("trees")
async def take(node: Node): ...
"""
        },
        "reads {children:[]}",
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_what_each_end_writes_and_reads(case):
    files, *expected = case

    assert payloads_of(files) == expected
