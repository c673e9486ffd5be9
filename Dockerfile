ARG NODE_VERSION=24

FROM node:${NODE_VERSION}-bookworm-slim AS build
WORKDIR /src
COPY . .
RUN npm ci && npm pack
RUN npm install --global --ignore-scripts --prefix /installed ./probedeck-*.tgz

FROM node:${NODE_VERSION}-bookworm-slim
WORKDIR /app
COPY --from=build /installed/lib/node_modules/probedeck .
RUN install -d -o node -g node /data
ENV NODE_ENV=production XDG_DATA_HOME=/data
# Numeric, so that the kubelet can verify runAsNonRoot.
USER 1000:1000
EXPOSE 4466
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve", "--host=0.0.0.0", "--read-only"]
