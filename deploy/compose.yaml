# Edit config.json, then: POSTGRES_PASSWORD=... docker compose -f deploy/compose.yaml up --build
name: prognosis-cds

services:
  prognosis-cds:
    build: ..
    environment:
      PROGNOSIS_DATABASE: postgres://prognosis@postgres/prognosis
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - ./config.json:/etc/prognosis-cds/config.json:ro
    # Plain HTTP, for a TLS proxy on this host.
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    mem_limit: 1g
    stop_grace_period: 20s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: prognosis
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first start answers on its socket before it is ready.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=prognosis]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  database:
