"""No secret in a deployment or configuration file reaches a reading or a fact."""

import msgspec
import pytest

from graphcore.facts.secrets import keepable, without_secrets
from graphcore.facts.text import Hole, HoleKind, shown
from repomesh_scanner.readers.catalog import readers_for
from tests.scanner.readers.deploy.samples import CHART
from tests.support.linking import link_repo

SECRET = "hunter2"
FILES = {
    **CHART,
    "chart/values.yaml": f"""password: {SECRET}
services: {{web: {{image: a, env: {{A_URL: "http://a/{{{{ .Values.password }}}}"}}}}}}""",
    ".env": f"DB_PASSWORD={SECRET}\nMYSTERY={SECRET}\nDB_URL=pg://me:{SECRET}@db/shop\n",
    "compose.yaml": f"""services:
  web:
    image: acme/web
    command: run --token {SECRET}
    environment:
      - A_URL=http://a/${{DB_PASSWORD}}
      - B_URL=http://b/x?key={SECRET}
      - JAVA_OPTS=-Dssl.keyStorePassword={SECRET}
      - API_KEY=${{API_KEY:-{SECRET}}}
""",
    "Dockerfile": f"FROM a\nARG TOKEN={SECRET}\nENV A_URL=http://a/$TOKEN SMTP_PASS={SECRET}\n",
    "k8s.yaml": f"kind: ConfigMap\ndata: {{JWT_SECRET: {SECRET}}}\n---\n"
    f"kind: Secret\nstringData: {{A_HOST: {SECRET}}}\n",
    "appsettings.json": f'{{"ConnectionStrings": {{"A": "Host=db;Password={SECRET};Database=a"}}}}',
    "src/main/resources/application.yml": f"spring: {{datasource: {{password: {SECRET}}}}}\n"
    f"a.url: http://${{USER:me}}:${{PASS:{SECRET}}}@a\n",
    "nginx.conf": f"server {{ location / {{ proxy_pass http://me:{SECRET}@a; }} }}",
    "repomesh.toml": f'hosts = ["https://me:{SECRET}@a.example.com"]',
}


def test_neither_readings_nor_facts_hold_a_secret():
    readings = [r.read(text.encode()) for path, text in FILES.items() for r in readers_for(path)]
    stored = msgspec.json.encode([readings, link_repo(FILES)]).decode()

    assert "pg://db/shop" in stored
    assert SECRET not in stored


@pytest.mark.parametrize(
    ("name", "value", "kept"),
    [
        ("ORDERS", "orders:8080", "orders:8080"),
        ("ORDERS_HOST", "orders", "orders"),
        ("USER_HOST", "user", "user"),
        ("USER_SERVICE_NAME", "accounts", "accounts"),
        ("TOKEN_SERVICE_URL", "http://tokens", "http://tokens"),
        ("rabbit.routing-key", "order.*", "order.*"),
        ("topics.password-reset", "password-reset", "password-reset"),
        ("ORDER_CREATED", "order.created", "order.created"),
        ("BROKERS", "a:9092,b:9092", "a:9092,b:9092"),
        ("DB", "amqp://me:p@ss/word@rabbit/", "amqp://rabbit/"),
        ("DSN", "me:secret@tcp(db:3306)/shop", None),
        ("DB", "Server=tcp:db,1433;Password=a;Initial Catalog=shop", "db://db/shop"),
        ("DB", "jdbc:sqlserver://db;password=a;databaseName=shop", "jdbc:sqlserver://db/shop"),
        ("REDIS", "cache:6379,password=a", "cache:6379"),
        ("ALERTS", "https://hooks.chat.example/services/T1/B2/abc", "https://hooks.chat.example"),
        (
            "BOT_URL",
            "https://bot.example/a1B2c3D4e5F6g7H8i9J0k1/send",
            "https://bot.example/{}/send",
        ),
        ("POSTGRES_PASSWORD", "postgres", None),
        ("DB_USERNAME", "admin", None),
        ("DB_USER_NAME", "admin", None),
        ("ADMIN_LOGIN", "admin:1234", None),
        ("GREETING", "swordfish", None),
    ],
)
def test_only_what_can_be_an_address_or_a_name_is_kept(name, value, kept):
    found = keepable(name, (value,))

    assert (found and shown(found)) == kept


def test_credentials_are_dropped_across_holes():
    url = ("amqp://", Hole(HoleKind.ENV, "USER"), f":{SECRET}@", Hole(HoleKind.ENV, "HOST"))

    assert shown(without_secrets(url)) == "amqp://${HOST}"
