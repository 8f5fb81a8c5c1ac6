"""Kafka, Redis, PostgreSQL and Gitea, each small enough to start quickly."""

import base64
import datetime
import ipaddress
import signal
import uuid

import httpx
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from repomesh_cli.embedded.programs import find_programs
from tests.support.parts.compose import PASSWORDS, compose, on_loopback
from tests.support.parts.programs import Server, free_port, from_conda, java, kafka_jars, needing
from tests.support.repos import write_files


class Kafka(Server):
    """The broker of docker-compose.yml. A second listener wants TLS and SCRAM."""

    password = "broker-password"

    def __init__(self):
        lean = ["-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]
        self._java = [java(), *lean, "-cp", f"{kafka_jars()}/*"]
        super().__init__()
        self.url = f"kafka://127.0.0.1:{self.port}"
        secure, controller = free_port(), free_port()
        self.secure_url = f"kafkas://127.0.0.1:{secure}"
        self.certificate = self.folder / "certificate.pem"
        key, certificate = _self_signed()
        ports = {"kafka:9092": self.port, "kafka:9093": controller}
        settings = {
            name.removeprefix("KAFKA_").lower().replace("_", "."): on_loopback(value, ports)
            for name, value in compose()["services"]["kafka"]["environment"].items()
        }
        for name in ("listeners", "advertised.listeners"):
            settings[name] += f",SASL_SSL://127.0.0.1:{secure}"
        settings["listener.security.protocol.map"] += ",SASL_SSL:SASL_SSL"
        settings |= {
            "sasl.enabled.mechanisms": "SCRAM-SHA-512",
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": "org.apache.kafka.common."
            "security.scram.ScramLoginModule required;",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": self.folder / "keystore.pem",
            "log.dirs": self.folder / "data",
            "offsets.topic.num.partitions": 1,
            "group.min.session.timeout.ms": 1000,
            "log.cleaner.dedupe.buffer.size": 2**21,
            "log.index.size.max.bytes": 2**16,
        }
        properties = "".join(f"{name}={value}\n" for name, value in settings.items())
        files = {"keystore.pem": key + certificate, "certificate.pem": certificate}
        write_files(self.folder, {"server.properties": properties, **files})
        cluster = base64.urlsafe_b64encode(b"\0" + uuid.uuid4().bytes[1:]).decode().rstrip("=")
        user = f"SCRAM-SHA-512=[name=repomesh,password={self.password}]"
        options = ["-t", cluster, "-c", "server.properties", "--add-scram", user]
        self.run(*self._java, "kafka.tools.StorageTool", "format", *options)

    def command(self):
        return [*self._java, "kafka.Kafka", "server.properties"]


def _self_signed():
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "127.0.0.1")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, False).sign(key, hashes.SHA256())
    return private_pem(key), certificate.public_bytes(serialization.Encoding.PEM)


def private_pem(key):
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(*form, serialization.NoEncryption())


class Redis(Server):
    password = PASSWORDS["REDIS_PASSWORD"]

    def __init__(self):
        self._program = from_conda("redis-server", "redis-server 8.*")
        super().__init__()
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}"
        settings = f"bind 127.0.0.1\nport {self.port}\n" + compose()["configs"]["redis"]["content"]
        write_files(self.folder, {"redis.conf": settings})

    def command(self):
        return [self._program, "redis.conf"]


class Postgres(Server):
    """Unlike the embedded one, it keeps its address when it is restarted."""

    password = PASSWORDS["POSTGRES_PASSWORD"]
    drops_root = True

    def __init__(self):
        with needing("PostgreSQL"):
            self._programs = find_programs(None, None)
        super().__init__()
        self.url = f"postgresql://repomesh:{self.password}@127.0.0.1:{self.port}/postgres"
        write_files(self.folder, {"password": self.password})
        options = ["-U", "repomesh", "-A", "scram-sha-256", "--pwfile", "password"]
        options += ["-E", "UTF8", "--no-locale", "--no-sync"]
        self.run(self._programs / "initdb", "-D", "data", *options)

    def command(self):
        where = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [self._programs / "postgres", "-D", "data", *where]

    def is_ready(self):
        pid_file = self.folder / "data/postmaster.pid"
        return super().is_ready() and "ready" in pid_file.read_text()

    def stop(self, number=signal.SIGQUIT):
        """By default as in a crash: no checkpoint, and recovery at the next start."""
        super().stop(number)


class Gitea(Server):
    drops_root = True

    def __init__(self):
        self._program = from_conda("gitea", "gitea 1.25.*")
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        settings = f"""
            WORK_PATH = {self.folder}
            [server]
            HTTP_ADDR = 127.0.0.1
            HTTP_PORT = {self.port}
            ROOT_URL = {self.url}/
            DISABLE_SSH = true
            OFFLINE_MODE = true
            [database]
            DB_TYPE = sqlite3
            SQLITE_JOURNAL_MODE = WAL
            [security]
            INSTALL_LOCK = true
            PASSWORD_HASH_ALGO = pbkdf2_v1
            [webhook]
            ALLOWED_HOST_LIST = loopback
            [queue]
            TYPE = channel
            [cron]
            ENABLED = false
            [cron.update_checker]
            ENABLED = false
            [actions]
            ENABLED = false
            [log]
            LEVEL = Warn
        """
        write_files(self.folder, {"given.ini": settings.replace("    ", "")})
        # Copied by the server's own user, since Gitea adds its secrets to the file.
        self.run("cp", "given.ini", "app.ini")
        self._gitea = [self._program, "-c", self.folder / "app.ini"]
        self.run(*self._gitea, "migrate")
        user = ["--username", "keeper", "--email", "keeper@example.com", "--random-password"]
        options = ["--admin", "--access-token", "--must-change-password=false"]
        self.token = self.run(*self._gitea, "admin", "user", "create", *user, *options)
        self.token = self.token.partition("created... ")[2].split()[0]

    def command(self):
        return [*self._gitea, "web"]

    def call(self, method, path, **body):
        headers = {"Authorization": f"token {self.token}"}
        url = f"{self.url}/api/v1{path}"
        reply = httpx.request(method, url, json=body or None, headers=headers, timeout=60)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def remote(self, path):
        return self.url.replace("//", f"//keeper:{self.token}@") + f"/{path}.git"
