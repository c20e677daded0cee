# The server alone, or with `--target runner` a runner. Give the server a Redis with
# PENCILPIT_REDIS_URL, and if it hosts bots a volume at /bundles, as compose.yaml does.

# The full image has git and a compiler, which plugins may need.
FROM python:3.11 AS build
RUN python -m venv /opt/pencilpit
ENV PATH=/opt/pencilpit/bin:$PATH
WORKDIR /source
COPY requirements.txt ./
RUN pip install -r requirements.txt
COPY . ./
RUN pip install --no-deps .
# Plugins, with spaces between: anything that pip takes, such as ./extra-plugins/my-game
ARG PLUGINS=""
RUN [ -z "$PLUGINS" ] || pip install -c requirements.txt $PLUGINS

FROM python:3.11-slim AS runner
# Debian's packages, with spaces between. A runner takes the languages that it finds.
ARG TOOLCHAINS="nodejs gcc g++ default-jdk-headless rustc"
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap libc6-dev $TOOLCHAINS \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/pencilpit /opt/pencilpit
RUN useradd --uid 10001 --create-home pencilpit && install -d -o 10001 /core-claims
USER 10001
WORKDIR /home/pencilpit
ENV PATH=/opt/pencilpit/bin:$PATH
CMD ["pencilpit", "runner"]

FROM python:3.11-slim
COPY --from=build /opt/pencilpit /opt/pencilpit
RUN useradd --uid 10001 --create-home pencilpit && install -d -o 10001 -m 700 /bundles
USER 10001
WORKDIR /home/pencilpit
ENV PATH=/opt/pencilpit/bin:$PATH
ENV PENCILPIT_HOST=0.0.0.0
ENV PENCILPIT_PORT=8000
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["python", "-c", "import http.client, os, sys; server = http.client.HTTPConnection('127.0.0.1', int(os.environ['PENCILPIT_PORT'])); server.request('GET', '/health'); sys.exit(server.getresponse().status != 200)"]
CMD ["pencilpit", "serve"]
