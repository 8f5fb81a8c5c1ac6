package main

import (
	"log"
	"net/http"

	"example.com/shop/gokit/respond"
)

type Product struct {
	Name       string `json:"name"`
	PriceCents int    `json:"priceCents"`
}

var products = map[string]Product{"mug": {Name: "Mug", PriceCents: 900}}

func getProduct(w http.ResponseWriter, r *http.Request) {
	product, found := products[r.PathValue("sku")]
	if !found {
		http.NotFound(w, r)
		return
	}
	if err := respond.JSON(w, product); err != nil {
		log.Print(err)
	}
}

func main() {
	http.HandleFunc("GET /products/{sku}", getProduct)
	log.Fatal(http.ListenAndServe(":8080", nil))
}
