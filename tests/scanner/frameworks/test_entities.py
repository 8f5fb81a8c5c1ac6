import pytest

from tests.support.marked import expected, found

SAMPLES = {
    "sqlalchemy": {
        "db.py": """
import os
from sqlalchemy import Table, create_engine, select
from sqlalchemy.orm import DeclarativeBase, Session
engine = create_engine(os.environ["SHOP_DB"])
class Base(DeclarativeBase): ...
class Order(Base):  # => maps orders in ${SHOP_DB}
    __tablename__ = "orders"
lines = Table("lines", Base.metadata)  # => maps lines in ${SHOP_DB}
def place(session: Session, seen: set):
    session.add(Order(id=1))  # => persists orders
    session.execute(select(Order))  # => persists orders
    seen.add(1)
"""
    },
    "django": {
        "shop/models.py": """
from django.db import models
class Stamped(models.Model):
    class Meta:
        abstract = True
class Order(Stamped):  # => maps shop_order
    pass
class Line(models.Model):  # => maps lines
    class Meta:
        db_table = "lines"
class Status(models.TextChoices): ...
""",
        "shop/views.py": """
from shop.models import Order
def place():
    Order.objects.create()  # => persists shop_order
""",
    },
    "prisma": {
        "package.json": '{"dependencies": {"@prisma/client": "6"}}',
        "schema.prisma": """
model OrderLine { // => maps lines
  @@map("lines")
}
""",
        "app.ts": """
import { PrismaClient } from "@prisma/client";
const prisma = new PrismaClient();
prisma.orderLine.create({ data }); // => persists lines
stripe.charges.create({});
""",
    },
    "typeorm": {
        "app.ts": """
import { DataSource, Entity, Repository } from "typeorm";
new DataSource({ host: "db", database: "shop" });
@Entity("orders") class Order {} // => maps orders in db://db/shop
@Entity() class OrderLine {} // => maps order_line in db://db/shop
class Orders {
  constructor(private orders: Repository<Order>) {}
  place(order) { this.orders.save(order); } // => persists orders
}
"""
    },
    "mongoose": {
        "app.js": """
const mongoose = require("mongoose");
mongoose.connect("mongodb://db/shop");
const Category = mongoose.model("Category", schema); // => maps categories in mongodb://db/shop
Category.findOne({}); // => persists categories
[1].find(Boolean);
"""
    },
    "jpa": {
        "App.java": """
import jakarta.persistence.*;
import org.springframework.data.jpa.repository.JpaRepository;
@Entity @Table(name = "orders") class Order {} // => maps orders
@Entity class OrderLine {} // => maps order_line
@Embeddable class Address {}
interface Orders extends JpaRepository<Order, Long> {}
class App {
  void place(Orders orders, Order order) { orders.save(order); } // => persists orders
}
"""
    },
    "gorm": {
        "main.go": """package main
import (
    "os"
    "gorm.io/driver/postgres"
    "gorm.io/gorm"
)
type OrderLine struct{ gorm.Model } // => maps order_lines in ${SHOP_DB}
type Order struct{ ID int } // => maps purchases in ${SHOP_DB}
func (Order) TableName() string { return "purchases" }
type Options struct{ Name string }
func main() {
    db, _ := gorm.Open(postgres.Open(os.Getenv("SHOP_DB")))
    db.Create(&OrderLine{}) // => persists order_lines
}
"""
    },
    "ef core": {
        "App.cs": """
using Microsoft.EntityFrameworkCore;
using System.ComponentModel.DataAnnotations.Schema;
class Order {}
[Table("lines")] class Line {}
class Shop : DbContext {
  public DbSet<Order> Orders { get; set; } // => maps orders
  public DbSet<Line> OrderLines { get; set; } // => maps lines
}
class App {
  void Place(Shop shop, Order order) { shop.Orders.Add(order); } // => persists orders
}
"""
    },
    "a query under Flask": {
        "a.py": """
from flask_sqlalchemy import SQLAlchemy
db = SQLAlchemy()
class Order(db.Model):  # => maps order
    id = db.Column(db.Integer)
def late():
    request.query.get("late")
    return Order.query.filter_by(late=True)  # => persists order
""",
    },
    "Nest's Mongoose schemas": {
        "a.ts": """
import { Schema } from "@nestjs/mongoose";
@Schema() export class Order {} // => maps orders
export class Plain {}
""",
    },
    "an entity manager": {
        "A.java": """
import jakarta.persistence.*;
@Entity class Order {} // => maps order
class A {
  EntityManager manager; java.util.List<Order> list;
  void f(Order order) { manager.persist(order); } // => persists order
  void g(Order order) { list.remove(order); }
}
""",
    },
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_models_give_their_tables(files):
    assert found(files) == expected(files)
