import { formatPrice } from "@shop/ui-kit";
import express from "express";

const app = express().use(express.json());

app.get("/shop/:sku", async (request, response) => {
  const reply = await fetch(`${process.env.CATALOG_URL}/products/${request.params.sku}`);
  const product = await reply.json();
  response.json({ name: product.name, price: formatPrice(product.priceCents) });
});

app.post("/checkout", async (request, response) => {
  const reply = await fetch(`${process.env.ORDERS_URL}/orders`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ email: request.body.email, skus: request.body.skus }),
  });
  response.status(reply.status).json(await reply.json());
});

app.listen(3000);
