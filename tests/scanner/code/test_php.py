from tests.support.code import edges_of

FILES = {
    "src/Store.php": r"""<?php
        namespace Acme\Data;
        class Store {
            const NAME = 'x';
            public static function open(): self {}
            public function put($item) {}
        }
    """,
    "src/App.php": r"""<?php
        namespace Acme;
        use Acme\Data\{Store as Shelf};
        use GuzzleHttp\Client;
        class App extends Data\Store {
            public function __construct(private ?Shelf $shelf) {}
            function a() { $this->shelf->put(Shelf::NAME); }
            function b() { $store = new \Acme\Data\Store(); $store->put(1); }
            function c() { Shelf::open()->put(1); }
            function d(Client $client) { parent::put($client->get('/')); }
        }
    """,
}


def test_uses_qualified_names_and_receivers():
    found = edges_of(FILES, "src/App.php")

    assert {f"App.{name} calls src/Store.php:Store.put()" for name in "abcd"} <= found
    assert {
        "App extends src/Store.php:Store",
        "App.a references src/Store.php:Store.NAME",
        "App.d calls GuzzleHttp.Client.get",
    } <= found
