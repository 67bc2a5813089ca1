ARG BASE=python:3.15-slim

FROM ${BASE} AS build
# Such as "[postgresql,dask]".
ARG EXTRAS=""
WORKDIR /src
COPY . .
RUN python3 -m venv /opt/somalab \
    && /opt/somalab/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS}"

FROM ${BASE}
RUN useradd --uid 10001 --no-create-home somalab \
    && install -d -o somalab -g somalab /data /var/cache/somalab
COPY --from=build /opt/somalab /opt/somalab
# Numba's cache is per CPU type: on another type than the builder's, the first start compiles into it again.
ENV PATH=/opt/somalab/bin:$PATH SOMALAB_DATA_DIR=/data NUMBA_CACHE_DIR=/var/cache/somalab
USER 10001
RUN somalab compile

VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s \
    CMD ["python3", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=5); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]

CMD ["somalab", "serve", "--host", "0.0.0.0"]
