module example.com/shop/gokit

go 1.22
