# Marquez for trying talend-lineage: the API on http://localhost:5001, the web UI on http://localhost:3001.
# It has no login, so it listens on this machine only. See docs/catalog.md.
name: talend-lineage-marquez

services:
  postgres:
    image: postgres:14
    environment: &database
      POSTGRES_DB: marquez
      POSTGRES_USER: marquez
      POSTGRES_PASSWORD: marquez
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=marquez]
      interval: 2s
      retries: 30

  api:
    image: marquezproject/marquez:0.51.1
    platform: linux/amd64
    environment:
      <<: *database
      POSTGRES_HOST: postgres
      POSTGRES_PORT: '5432'
      MARQUEZ_PORT: '5000'
      MARQUEZ_ADMIN_PORT: '5001'
      SEARCH_ENABLED: 'false'
    ports:
      - '127.0.0.1:5001:5000'
    depends_on:
      postgres:
        condition: service_healthy

  web:
    image: marquezproject/marquez-web:0.51.1
    platform: linux/amd64
    environment:
      MARQUEZ_HOST: api
      MARQUEZ_PORT: '5000'
      WEB_PORT: '3000'
    ports:
      - '127.0.0.1:3001:3000'
    depends_on:
      - api

volumes:
  data:
