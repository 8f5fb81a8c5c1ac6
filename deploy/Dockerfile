# One image for all four services. Build it from the project's root:
#   docker build -f deploy/Dockerfile -t repomesh .
FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/repomesh UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock README.md ./
RUN uv sync --locked --no-dev --no-install-project
COPY libs libs
COPY services services
RUN uv sync --locked --no-dev --no-editable

FROM python:3.11-slim
# Git and SSH are for mirrors. Tini reaps what they leave behind.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --create-home repomesh
COPY --from=build /opt/repomesh /opt/repomesh
ENV PATH=/opt/repomesh/bin:$PATH REPOMESH_HOME=/data
USER 10001
WORKDIR /data
EXPOSE 8420
ENTRYPOINT ["tini", "--"]
CMD ["repomesh", "--help"]
