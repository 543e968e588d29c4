# Without Docker, the image test names a stand-in here.
ARG BASE=docker.io/library/python:3.13-slim

FROM ${BASE} AS build
RUN python3 -m venv /opt/venv
COPY requirements.txt .
RUN /opt/venv/bin/pip install --no-cache-dir --require-hashes -r requirements.txt
COPY . /src
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps /src

FROM ${BASE}
RUN useradd --uid 1000 --user-group --no-create-home blankboard && install -d -m 700 -o 1000 -g 1000 /data
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH \
    BLANKBOARD_HOST=0.0.0.0 \
    BLANKBOARD_PORT=8000 \
    BLANKBOARD_DATA_DIR=/data \
    BLANKBOARD_NO_BROWSER=1
USER 1000:1000
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['BLANKBOARD_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["blankboard", "serve"]
