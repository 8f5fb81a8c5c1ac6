module example.com/shop/catalog

go 1.22

require example.com/shop/gokit v0.7.0
