"""Rust's servers and clients. Each case also holds a look-alike."""

# ruff: noqa: E501

import pytest

from tests.support.frameworks import http_of


def rust(source):
    return {
        "Cargo.toml": '[package]\nname = "a"\n[dependencies]\nreqwest = "1"',
        "src/main.rs": source,
    }


CASES = {
    "axum": (rust("""use axum::{routing::get, Router};
        fn orders() -> Router { Router::new().route("/:id", get(one).put(change)) }
        fn main() { let app = Router::new().nest("/o", orders()); map.get("/no"); tokio::net::TcpListener::bind("0.0.0.0:3000"); }
        #[cfg(test)] mod tests { fn t() { Router::new().route("/no", get(h)); } }
    """), {"serves GET /o/:id", "serves PUT /o/:id", "listens 0.0.0.0:3000"}),
    "actix": (rust("""use actix_web::{get, web, App};
        #[get("/{id}")] async fn one() { map.get("/no"); }
        fn more(c: &mut web::ServiceConfig) { c.service(web::resource("/r").route(web::post().to(h))); }
        fn main() { App::new().service(web::scope("/api").service(one).configure(more)).route("/x", web::put().to(h)); }
    """), {"serves GET /api/{id}", "serves POST /api/r", "serves PUT /x"}),
    "reqwest": (rust("""
        async fn f() { let client = reqwest::Client::new(); client.post(format!("http://a/{id}")).send().await?.headers().get("/no"); }
    """), {"calls POST http://a/{}"}),
    "merged routers, and a resource for any verb": (rust("""use axum::{routing::get, Router}; use actix_web::web;
        fn orders() -> Router { Router::new().route("/1", get(one)) }
        fn main() { Router::new().nest("/a", Router::new().merge(orders())); web::resource("/2").to(h); mail.to("/no"); }
    """), {"serves GET /a/1", "serves * /2"}),
    "Rocket": (rust("""use rocket::get;
        #[get("/<id>?<q>")] fn one() { map.get("/no"); }
        fn main() { rocket::build().mount("/o", routes![one]); }
    """), {"serves GET /o/<id>"}),
    "a verb as an argument, and hyper": (rust("""use hyper::Request;
        fn f() { reqwest::Client::new().request(Method::PUT, "http://a/1"); Request::builder().method("POST").uri("http://b/2"); link.uri("/no"); }
    """), {"calls PUT http://a/1", "calls POST http://b/2"}),
}  # fmt: skip


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_rust_http(files, expected):
    assert http_of(files) == expected
