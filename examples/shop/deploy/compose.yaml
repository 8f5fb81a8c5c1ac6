services:
  web:
    build: ../storefront
    environment:
      CATALOG_URL: http://products:8080
      ORDERS_URL: http://orders:8000
  products:
    build: ../catalog
  orders:
    build: ../orders
    environment:
      CATALOG_URL: http://products:8080
      KAFKA_BROKERS: kafka:9092
  billing:
    build: ../billing
    environment:
      KAFKA_BROKERS: kafka:9092
  kafka:
    image: apache/kafka:4.0.0
