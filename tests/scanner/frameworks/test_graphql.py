import pytest

from tests.support.marked import expected, found

SAMPLES = {
    "tagged documents": {
        "app.ts": """
import { gql } from "@apollo/client";
const ONE = gql`query One { order(id: 1) { ...Parts } } ${PARTS}`; // => calls Query.order
const PLACE = gql(`mutation { placeOrder { id } }`); // => calls Mutation.placeOrder
const style = css`query { color }`;
"""
    },
    "a query posted by hand": {
        "app.js": """
post("/graphql", { query: "{ stock { id } }" }); // => calls Query.stock
search({ query: "red shoes" });
"""
    },
    "python client": {
        "app.py": """
from gql import gql
gql("query { order(id: 1) { id } }")  # => calls Query.order
"""
    },
    "schema in code": {
        "package.json": '{"dependencies": {"apollo-server": "3"}}',
        "app.js": """
const { gql } = require("apollo-server");
const typeDefs = gql`type Query { order: Order } type Order { id: ID }`; // => serves Query.order
""",
    },
    "nestjs": {
        "app.ts": """
import { Mutation, Query } from "@nestjs/graphql";
class Orders {
  @Query(() => Order, { name: "order" }) // => serves Query.order
  find(id) {}
  @Mutation(() => Order) // => serves Mutation.placeOrder
  placeOrder(input) {}
}
""",
        "rest.ts": """
import { Query } from "@nestjs/common";
class Search { find(@Query("q") text) {} }
""",
    },
    "strawberry and graphene": {
        "a.py": """
import strawberry
@strawberry.type
class Query:
    @strawberry.field
    def open_orders(self): ...  # => serves Query.openOrders
@strawberry.type
class Order:
    @strawberry.field
    def total(self): ...
""",
        "b.py": """
import graphene
class Mutation(graphene.ObjectType):
    place_order = PlaceOrder.Field()  # => serves Mutation.placeOrder
""",
    },
    "spring and dgs": {
        "App.java": """
import com.netflix.graphql.dgs.DgsMutation;
import org.springframework.graphql.data.method.annotation.QueryMapping;
class App {
  @QueryMapping Order order(String id) { return null; } // => serves Query.order
  @DgsMutation(field = "placeOrder") Order place() { return null; } // => serves Mutation.placeOrder
}
"""
    },
    "hot chocolate": {
        "Query.cs": """
using HotChocolate;
public class Query {
  public Task<Order> GetOrderAsync(int id) => null; // => serves Query.order
}
"""
    },
    "graphql-ruby": {
        "Gemfile": 'gem "graphql"',
        "app/query_type.rb": """
class QueryType < Types::BaseObject
  field :open_orders, [OrderType] # => serves Query.openOrders
end
class OrderType < Types::BaseObject
  field :total, Integer
end
""",
    },
    "graphql-js and Nexus": {
        "a.js": """
import { GraphQLObjectType } from "graphql";
import { queryField } from "nexus";
new GraphQLObjectType({ name: "Query", fields: { cart: {} } }); // => serves Query.cart
new GraphQLObjectType({ name: "Cart", fields: { total: {} } });
queryField("viewer", {}); // => serves Query.viewer
""",
    },
    "SchemaMapping and SmallRye": {
        "A.java": """
import org.eclipse.microprofile.graphql.*;
class A {
  @SchemaMapping(typeName = "Query") X cart() {} // => serves Query.cart
  @SchemaMapping(typeName = "Cart") X total() {}
  @Query X outside() {}
}
@GraphQLApi class B { @Query X getViewer() {} } // => serves Query.viewer
""",
    },
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_operations_and_resolvers_give_root_fields(files):
    assert found(files) == expected(files)
