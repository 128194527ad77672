FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY bot bot
RUN python -m venv /opt/catsgame \
    && /opt/catsgame/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data catsgame \
    && install --directory --owner catsgame --group catsgame /data
COPY --from=build /opt/catsgame /opt/catsgame
ENV PATH=/opt/catsgame/bin:$PATH
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# The database is made here, and a config.toml is read from here.
WORKDIR /data
VOLUME /data
ENTRYPOINT ["catsgame"]
CMD ["run"]
