from tests.support.code import edges_of, linked

STORE = {
    "go.mod": "module example.com/shop/v2\n",
    "store/store.go": """
        package store
        type base struct{}
        type Store struct {
            base
            Name string
        }
        func New() (*Store, error) { return nil, nil }
    """,
    "store/methods.go": """
        package store
        func (b *base) Close() {}
        func (s *Store) Get() { s.Close(); New() }
    """,
}


def test_a_package_spans_its_folder():
    assert {
        "Store.Get calls store/methods.go:base.Close",
        "Store.Get calls store/store.go:New",
    } <= edges_of(STORE, "store/methods.go")


def test_receivers_are_known_from_results_literals_and_parameters():
    main = """
        package main
        import "example.com/shop/v2/store"
        func a() { s, err := store.New(); s.Get(); err.Get() }
        func b() { s := &store.Store{Name: "x"}; s.Get() }
        func c(s *store.Store) { s.Get() }
        func d() { store, _ := store.New(); store.Get() }
        func e(store int) { store.New() }
    """

    found = edges_of(STORE | {"main.go": main}, "main.go")

    assert {f"{name} calls store/methods.go:Store.Get" for name in "abcd"} <= found
    assert "b references store/store.go:Store.Name" in found
    assert "e calls store/store.go:New" not in found


def test_major_versions_are_different_packages():
    main = """
        package main
        import (
            "example.com/shop/store"
            "github.com/redis/go-redis/v9"
            "gopkg.in/yaml.v3"
        )
        func a() { store.New(); redis.NewClient().Get(); yaml.Marshal() }
    """

    assert {
        "a calls example.com/shop/store#New",
        "a calls github.com/redis/go-redis/v9#NewClient.Get",
        "a calls gopkg.in/yaml.v3#Marshal",
    } <= edges_of(STORE | {"main.go": main}, "main.go")


def test_only_capitalised_names_are_provided():
    provided = {
        p.key.partition("#")[2]
        for f in linked(STORE).values()
        for p in f.provides
        if p.via == "symbol"
    }

    assert {"Store", "Store.Name", "Store.Get", "New"} <= provided
    assert "base" not in provided


def test_an_example_with_a_module_of_its_own_resolves_like_any_package():
    files = {
        "go.mod": "module example.com/shop\n",
        "examples/demo/go.mod": "module example.com/demo\n",
        "examples/demo/flags.go": "package main\nfunc flags() {}",
        "examples/demo/log/log.go": "package log\nfunc New() {}",
        "examples/demo/main.go": """
            package main
            import "example.com/demo/log"
            func main() { flags(); log.New() }
        """,
    }

    assert {
        "main calls examples/demo/flags.go:flags",
        "main calls examples/demo/log/log.go:New",
    } <= edges_of(files, "examples/demo/main.go")
