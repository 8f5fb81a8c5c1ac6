from tests.support.packages import published, required


def test_composer_matches_a_vcs_repository_to_the_package_that_it_holds():
    text = """{"name": "Acme/App", "repositories": {
      "a": {"type": "vcs", "url": "https://github.com/labs/cart.git"}, "packagist.org": false},
    "require": {"php": ">=8.1", "ext-json": "*", "acme/cart": "dev-coupons"},
    "require-dev": {"acme/stubs": "^1"}, "suggest": {"acme/export": "Adds output"}}"""

    assert published({"composer.json": text}) == ["acme/app"]
    assert required({"composer.json": text}) == [
        "3 acme/cart dev-coupons <- github.com/labs/cart",
        "4 acme/stubs ^1 (dev)",
    ]


def test_pubspec():
    text = """name: shop
publish_to: none
dependencies:
  flutter: {sdk: flutter}
  money: ^1.10
  kit: {git: {url: "git@github.com:acme/ui.git", ref: v2, path: kit}}
dev_dependencies:
  stubs:
dependency_overrides:
  stubs: {path: tools/stubs}"""

    assert published({"pubspec.yaml": text}) == ["shop private"]
    assert required({"pubspec.yaml": text}) == [
        "5 money ^1.10",
        "6 kit v2 <- github.com/acme/ui//kit",
        "8 stubs (dev) <- local",
    ]


def test_buf():
    text = "modules:\n- name: b.dev/acme/a\n- name: b.dev/acme/b\ndeps:\n- b.dev/acme/money:v1"

    assert published({"buf.yaml": text}) == ["b.dev/acme/a", "b.dev/acme/b"]
    assert required({"buf.yaml": text}) == ["5 b.dev/acme/money v1"]
