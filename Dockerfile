# One image for every service. Alone it serves the whole game:
#   docker build -t fleetfire . && docker run -p 8080:8080 -v fleetfire:/data fleetfire
# The volume keeps its games. With --read-only and no volume, they are in memory.

ARG NODE_IMAGE=node:22-trixie-slim
ARG PYTHON_IMAGE=python:3.13-slim-trixie

FROM ${NODE_IMAGE} AS web
WORKDIR /src/web
COPY web/package.json web/package-lock.json web/.npmrc ./
RUN npm ci --include=dev --no-audit --no-fund
COPY web ./
RUN npm run build

FROM ${PYTHON_IMAGE} AS install
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src
COPY requirements/runtime.txt ./
RUN python3 -m venv /opt/fleetfire && /opt/fleetfire/bin/pip install --require-hashes -r runtime.txt
COPY pyproject.toml README.md ./
COPY lib lib
COPY services services
COPY cli cli
COPY --from=web /src/services/gateway/fleetfire_gateway/static services/gateway/fleetfire_gateway/static
# The only hook builds the web app, which the stage above has done.
RUN HATCH_BUILD_NO_HOOKS=true /opt/fleetfire/bin/pip install --no-deps . \
    && /opt/fleetfire/bin/pip uninstall --yes pip

FROM ${PYTHON_IMAGE}
COPY --from=install /opt/fleetfire /opt/fleetfire
ENV PATH=/opt/fleetfire/bin:/usr/local/bin:/usr/bin:/bin
ENV PYTHONUNBUFFERED=1
ENV FLEETFIRE_HOST=0.0.0.0
# Tells `serve` that its own address is of no use to a player's friends.
ENV container=oci
# `serve` keeps its rooms under this folder. A new volume that is mounted there takes on its owner.
ENV XDG_DATA_HOME=/data
RUN install -d -o 10001 -g 10001 /data
# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
EXPOSE 8080
ENTRYPOINT ["fleetfire"]
CMD ["serve"]
