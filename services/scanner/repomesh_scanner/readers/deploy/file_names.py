"""The names of the files that are read for deployments and configuration."""


def _each(names: str, extensions: str = "") -> tuple[str, ...]:
    endings = [f".{extension}" for extension in extensions.split()] or [""]
    return tuple(name + ending for name in names.split() for ending in endings)


_CONFIG = (
    "config config.* config-* config_* settings settings.* app application *_conf *_config "
    "config/* configs/* conf/* configuration/* etc/* settings/*"
)

SPRING = _each("application application-* bootstrap bootstrap-*", "yml yaml properties")
YAML = _each("*.yml *.yaml *.yaml.tmpl *.yaml.template *.yml.template Kustomization")
YAML_CONFIG = (*_each(_CONFIG, "yml yaml properties"), "*-config.properties")
# What a JVM application may load as a further source of properties.
RESOURCES = ("main/resources/*.properties",)
JSON = _each(
    f"{_CONFIG} appsettings* launchSettings local.settings *ocelot* *Ocelot* gateway gateway.* "
    "yarp* krakend* proxy* "
    "vercel *task-def* taskdef* *openapi* *swagger* *asyncapi* definitions configuration* "
    "urls endpoints",
    "json",
)
TOML = _each(f"{_CONFIG} fly traefik* traefik/* dynamic*", "toml")
INI_AND_HOCON = (*_each(_CONFIG, "ini"), "application.conf")
DOTENV = _each(".env .env.* .env-* .env_* *.env env.example env.sample .flaskenv")
PROXY = _each("*.conf *.conf.* *.nginx *nginx*.t* Caddyfile* haproxy*.cfg sites-*/* *.vhost")
DEVELOPMENT_SERVER = _each(
    "vite.config vue.config next.config nuxt.config quasar.config rsbuild.config craco.config "
    "astro.config webpack* proxy.conf* config/index config/proxy",
    "js ts mjs cjs mts",
)
ASPIRE = _each("*AppHost/*.cs AppHost.cs apphost.cs")
PROCFILE = _each("Procfile Procfile.*")
SCRIPTS = _each("*.sh Makefile .envrc")
TYK = _each("apps/* apis/* tyk/*", "json")
