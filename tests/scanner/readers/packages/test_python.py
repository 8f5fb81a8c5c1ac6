import pytest

from tests.support.packages import blind_lines, published, reading_of, required

LINES = {
    "Acme_Clock[tz] >= 1.0.*, <2 ; python_version < '3.12'  # why": "acme-clock >=1.0.*,<2",
    "clock==1.0 \\\n  --hash=sha256:abc": "clock ==1.0",
    "-e git+ssh://git@github.com/labs/ledger.git@fix/round#egg=acme_ledger": (
        "acme-ledger fix/round <- github.com/labs/ledger"
    ),
    "clock @ git+https://${TOKEN}@git.acme.dev/a/tools@v3#subdirectory=libs/clock": (
        "clock v3 <- git.acme.dev/a/tools//libs/clock"
    ),
    "-e git+git@github.com:acme/ledger.git#egg=ledger": "ledger <- github.com/acme/ledger",
    "git+https://github.com/acme/ledger": "github.com/acme/ledger <- github.com/acme/ledger",
    "https://github.com/acme/ledger/archive/v1.zip#egg=ledger": "ledger <- github.com/acme/ledger",
    "https://files.acme.dev/acme_clock-1.2-py3-none-any.whl?key=abc": "acme-clock ==1.2",
    "-e ./libs/money[all]": "acme-money <- local",
}


@pytest.mark.parametrize(("line", "expected"), LINES.items())
def test_each_kind_of_requirement(line, expected):
    files = {
        "requirements.txt": f"--index-url https://me:pw@index.acme.dev\n{line}\n",
        "libs/money/setup.cfg": "[metadata]\nname = acme-money",
    }

    assert required(files) == [f"2 {expected}"]


def test_includes_of_any_name_count_at_the_line_that_includes_them():
    files = {
        "requirements.txt": "-c requirements/pins.txt\n-r deps/live.txt\n-r gone.txt",
        "deps/live.txt": "--requirement ../core.pip\nclock",
        "core.pip": "ledger>=1\n-r deps/live.txt",
        "requirements/pins.txt": "mailer<2",
        "requirements-dev.txt": "-r requirements.txt\nstubs",
    }

    assert required(files) == ["2 clock", "2 ledger >=1"]
    assert blind_lines(files) == [3]
    assert required(files, "requirements/pins.txt") == ["1 mailer <2 (managed)"]
    assert required(files, "requirements-dev.txt") == ["2 stubs (dev)"]


def test_a_compiled_file_tells_direct_from_indirect():
    text = "# by pip-compile\na==1\n    # via b\nb==2\n    # via\n    #   -r requirements.in\n"

    assert required({"requirements.txt": text}) == ["2 a ==1 (indirect)", "4 b ==2"]


def test_pyproject_with_groups_and_workspace_sources():
    files = {
        "app/pyproject.toml": """[project]
name = "Acme.App"
version = "1.0"
dependencies = ["ledger>=1",
  "money"]
optional-dependencies = { all = ["acme-app[pdf]"], pdf = ["pdf"], tests = ["stubs"] }
[dependency-groups]
tools = ["lint", { include-group = "other" }]
[build-system]
requires = ["backend"]""",
        "pyproject.toml": """[tool.uv.workspace]
[tool.uv.sources]
ledger = { git = "https://github.com/labs/ledger", tag = "v2" }
money = { workspace = true }""",
    }

    assert published(files) == ["acme-app 1.0"]
    assert required(files) == [
        "4 ledger v2 <- github.com/labs/ledger",
        "5 money <- local",
        "6 pdf (optional)",
        "6 stubs (test)",
        "8 lint (dev)",
        "10 backend (build)",
    ]


def test_poetry_and_pipenv_tables():
    poetry = """[tool.poetry.dependencies]
python = "^3.11"
clock = [{ version = "^1", python = "<3.12" }, { version = "^2", optional = true }]
ledger = { git = "git@github.com:acme/ledger.git", branch = "next" }
[tool.poetry.group.test.dependencies]
stubs = { path = "stubs" }"""
    pipfile = (
        '[[source]]\nurl = "u"\n[packages]\nclock = "*"\n[dev-packages]\nx = {version = "==1"}'
    )

    assert required({"pyproject.toml": poetry}) == [
        "3 clock ^1",
        "3 clock ^2 (optional)",
        "4 ledger next <- github.com/acme/ledger",
        "6 stubs (test) <- local",
    ]
    assert required({"Pipfile": pipfile}) == ["4 clock *", "6 x ==1 (dev)"]


def test_setup_cfg():
    text = """[metadata]
name = "app"  # as published
version = attr: app.VERSION
[options]
install_requires =
    # a comment
    clock>=1; os_name == "nt"
    ledger
[options.extras_require]
dev = lint; stubs"""

    assert published({"setup.cfg": text}) == ["app"]
    assert required({"setup.cfg": text}) == [
        "7 clock >=1",
        "8 ledger",
        "10 lint (dev)",
        "10 stubs (dev)",
    ]


def test_setup_py_is_followed_through_its_variables():
    text = """import setuptools
NAME = "app"
base = ["clock>=1"]
if old:
    base.append("backport")
options = dict(name=NAME, version=find(), install_requires=base + ["ledger"])
options["extras_require"] = {"test": ["stubs"]}
setuptools.setup(**options)"""

    assert published({"setup.py": text}) == ["app"]
    assert required({"setup.py": text}) == [
        "3 clock >=1",
        "5 backport",
        "6 ledger",
        "7 stubs (test)",
    ]


def test_what_setup_py_computes_is_a_gap_unless_it_names_a_file():
    script = "from setuptools import setup\nsetup(name='a', install_requires=load({}))"
    files = {"setup.py": script.format("'reqs.txt'"), "reqs.txt": "clock"}

    assert blind_lines({"setup.py": script.format("")}) == [2]
    assert (required(files), blind_lines(files)) == (["2 clock"], [])


def test_a_line_that_pip_would_refuse_makes_the_file_unreadable():
    reading = reading_of("requirements.txt", "clock\n<<<<<<< HEAD\n")

    assert reading.reason == "invalid requirement at line 2"


def test_a_name_and_version_that_setup_py_loads_are_found_in_the_package():
    script = {"setup.py": "from setuptools import setup\nsetup(name=about['__title__'])"}
    about = {"src/pay/__about__.py": '__title__ = "acme-pay"\n__version__ = "2.0"'}

    assert published(script | about) == ["acme-pay 2.0"]
    assert (published(script), blind_lines(script)) == ([], [2])


def test_lone_carriage_returns_are_refused_and_not_read_as_one_line():
    assert "carriage return" in reading_of("requirements.txt", "# tools\rclock\n").reason
