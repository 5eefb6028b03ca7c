# An agent that cannot change guard, its policy or the settings that call it.
# From the top of the repository:
#
#   docker build -f hooks/Dockerfile -t guarded-agent .
#
# For another agent, pass --build-arg AGENT=codex --build-arg CLIENT=@openai/codex@0.177.3

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo install --locked --path . --root /out

FROM node:22-bookworm AS client
ARG CLIENT=@anthropic-ai/claude-code@2.1.358
RUN npm install --global "$CLIENT"

FROM client
ARG AGENT=claude
ARG POLICY=hooks/policy.toml
COPY --from=build /out/bin/guard /usr/local/bin/guard
COPY $POLICY /etc/guard/policy.toml
RUN guard validate \
    && guard lock \
    && chmod -R u=rwX,go=rX /etc/guard /usr/local/bin/guard \
    && guard install "$AGENT" --scope system --pin
RUN useradd --user-group --create-home --shell /bin/bash agent \
    && install --directory --owner agent --group agent /workspace /var/log/guard
# Gemini loads no hooks in a folder that it does not trust.
ENV GEMINI_CLI_TRUST_WORKSPACE=true
USER agent
WORKDIR /workspace
RUN guard doctor --strict
CMD ["bash"]
