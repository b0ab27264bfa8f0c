# Every image comes from this file; build.py gives it each tool's libraries and labels.
# Layers run from what all images share to what changes most, so new source rebuilds only the last one.
ARG BASE=python:3.14-slim-trixie

FROM ${BASE} AS core
# Nextflow reads a task's resource use with ps.
RUN command -v ps || (apt-get update && apt-get install -y --no-install-recommends procps && rm -rf /var/lib/apt/lists/*)
RUN python3 -m venv /opt/chromlineage
ENV PATH=/opt/chromlineage/bin:${PATH} LANG=C.UTF-8
COPY containers/requirements.lock containers/install-libraries /opt/chromlineage/build/
ARG CORE
RUN --mount=type=secret,id=ca --mount=type=cache,target=/var/cache/pip \
    sh /opt/chromlineage/build/install-libraries ${CORE}
# Keeps /tmp writable under a read-only root: the demo and the AnnData writer need it.
VOLUME /tmp
CMD ["chromlineage", "--help"]

FROM core AS libraries
ARG SHARED
RUN --mount=type=secret,id=ca --mount=type=cache,target=/var/cache/pip \
    sh /opt/chromlineage/build/install-libraries ${SHARED}
ARG TOOL
RUN --mount=type=secret,id=ca --mount=type=cache,target=/var/cache/pip \
    sh /opt/chromlineage/build/install-libraries ${TOOL}

FROM core AS builder
RUN --mount=type=secret,id=ca --mount=type=cache,target=/var/cache/pip \
    sh /opt/chromlineage/build/install-libraries setuptools
COPY LICENSE README.md pyproject.toml setup.cfg /source/
COPY tools /source/tools
RUN pip install --no-index --no-deps --no-build-isolation --prefix /package /source

FROM libraries
COPY --from=builder /package /opt/chromlineage
