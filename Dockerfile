ARG NODE_VERSION=22

# The full image has the compiler that better-sqlite3 needs where no binary of it can be fetched.
FROM node:${NODE_VERSION}-bookworm AS build
WORKDIR /app
ENV NEXT_TELEMETRY_DISABLED=1
COPY . .
# `npm ci` also builds dist, which bundles every package but better-sqlite3.
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:${NODE_VERSION}-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN install -d -o node -g node /data
ENV NODE_ENV=production XDG_DATA_HOME=/data
# By number, so that a kubelet can tell that it is not root.
USER 1000:1000
EXPOSE 4466
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve", "--host=0.0.0.0", "--read-only"]
