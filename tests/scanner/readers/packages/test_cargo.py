from tests.support.packages import blind_lines, published, required


def test_tables_renames_and_sources():
    text = """[package]
name = "My_App"
publish = false
[dependencies.render]
package = "acme-render"
version = "1"
optional = true
[target.'cfg(unix)'.build-dependencies]
signals = { git = "https://github.com/acme/signals.git", tag = "v2" }
[dev-dependencies]
macros = { path = "macros", version = "0.1" }
queue = "3"
[patch.crates-io]
queue = { git = "https://github.com/labs/queue" }
"""

    assert published({"Cargo.toml": text}) == ["my-app private"]
    assert required({"Cargo.toml": text}) == [
        "4 acme-render 1 (optional)",
        "9 signals v2 (build) <- github.com/acme/signals",
        "11 macros 0.1 (dev) <- local",
        "12 queue 3 (dev) <- github.com/labs/queue",
    ]


def test_a_member_inherits_from_its_workspace():
    files = {
        "crates/a/Cargo.toml": """[package]
name = "a"
version.workspace = true
[dependencies]
log.workspace = true
core = { workspace = true, features = ["x"] }
lost.workspace = true""",
        "Cargo.toml": """[workspace.package]
version = "0.4.0"
[workspace.dependencies]
log = { package = "acme-log", version = "2" }
core = { path = "crates/core" }""",
    }

    assert published(files) == ["a 0.4.0"]
    assert required(files) == ["5 acme-log 2", "6 core <- local", "7 lost"]
    assert blind_lines(files) == [7]
    assert required(files, "Cargo.toml") == ["4 acme-log 2 (managed)", "5 core (managed) <- local"]
