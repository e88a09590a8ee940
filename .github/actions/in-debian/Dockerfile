# Where the Linux jobs run: Debian 12, whose programs also start on later systems, with CUDA's toolkit.
# The project's scripts install everything else.
FROM debian:12
COPY --from=nvidia/cuda:13.0.1-devel-ubuntu24.04 /usr/local/cuda-13.0 /usr/local/cuda
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git python3 \
    && git config --global safe.directory /gabbro
WORKDIR /gabbro
