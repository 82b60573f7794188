# docker compose up --build --detach --wait
# The game is then at http://localhost:8080, and Grafana at http://localhost:3000. See docs/operations/deploying.md.
name: fleetfire

x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging:
    driver: local

x-often: &often
  interval: 5s
  timeout: 4s
  retries: 3
  start_period: 60s

x-settings: &settings
  FLEETFIRE_NATS: nats://nats:4222

x-fleetfire: &fleetfire
  <<: *service
  build: .
  # Your own settings, such as FLEETFIRE_MAX_ROOMS=2000.
  env_file:
    - path: .env
      required: false
  read_only: true
  cap_drop: [ALL]
  # A service may take 15 s to stop.
  stop_grace_period: 20s
  depends_on:
    nats:
      condition: service_healthy
  healthcheck:
    <<: *often
    test:
      - CMD
      - python3
      - -c
      - |
        import http.client, os, sys
        ops = http.client.HTTPConnection("127.0.0.1", int(os.environ["FLEETFIRE_OPS_PORT"]))
        ops.request("GET", "/readyz")
        sys.exit(ops.getresponse().status != 200)

# Off unless a profile names them: docker compose --profile bridges up. See docs/reference/bridges.md.
x-bridge: &bridge
  <<: *fleetfire
  depends_on:
    gateway:
      condition: service_healthy

x-client: &client
  FLEETFIRE_SERVER: http://gateway:8080

services:
  proxy:
    <<: *service
    image: nginx:1.28.0-alpine
    ports: ["${GAME_PORT:-8080}:8080"]
    volumes: [./deploy/nginx.conf:/etc/nginx/nginx.conf:ro]
    # The image's own signal would wait for every player's socket to close.
    stop_signal: SIGTERM
    depends_on:
      gateway:
        condition: service_healthy
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, http://127.0.0.1:8080/api/v2/games]

  gateway:
    <<: *fleetfire
    command: [gateway]
    environment:
      <<: *settings
      FLEETFIRE_PORT: "8080"
      FLEETFIRE_OPS_PORT: "9464"
      # Wherever Docker puts the network. Players come only through the proxy, which discards their own
      # X-Forwarded-For.
      FLEETFIRE_TRUSTED_PROXIES: 0.0.0.0/0
    deploy:
      replicas: 2

  rooms:
    <<: *fleetfire
    command: [rooms]
    environment:
      <<: *settings
      FLEETFIRE_OPS_PORT: "9465"
    deploy:
      replicas: 2

  ai:
    <<: *fleetfire
    command: [ai]
    environment:
      <<: *settings
      FLEETFIRE_OPS_PORT: "9466"
      FLEETFIRE_SERVER: http://gateway:8080

  # Off unless a profile names it. Put FLEETFIRE_ADMIN_TOKEN in .env.
  console:
    <<: *fleetfire
    profiles: [console]
    command: [console]
    ports: ["127.0.0.1:${CONSOLE_PORT:-8090}:8090"]
    environment:
      <<: *settings
      FLEETFIRE_CONSOLE_PORT: "8090"
      FLEETFIRE_OPS_PORT: "9470"

  bridge-udp:
    <<: *bridge
    profiles: [bridges, udp]
    command: [bridge, udp]
    ports: ["${UDP_BRIDGE_PORT:-5001}:5001/udp"]
    environment:
      <<: *client
      FLEETFIRE_PORT: "5001"
      FLEETFIRE_OPS_PORT: "9467"

  bridge-xl:
    <<: *bridge
    profiles: [bridges, xl]
    command: [bridge, xl]
    ports: ["${XL_BRIDGE_PORT:-8077}:8077"]
    environment:
      <<: *client
      FLEETFIRE_PORT: "8077"
      FLEETFIRE_OPS_PORT: "9468"

  bridge-line:
    <<: *bridge
    profiles: [bridges, line]
    command: [bridge, line]
    ports: ["${LINE_BRIDGE_PORT:-8081}:8081"]
    environment:
      <<: *client
      FLEETFIRE_PORT: "8081"
      FLEETFIRE_OPS_PORT: "9469"

  nats:
    <<: *service
    image: nats:2.15.1-alpine
    command: [nats-server, --config, /etc/nats/nats.conf]
    volumes:
      - ./deploy/nats.conf:/etc/nats/nats.conf:ro
      - nats:/data
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, http://127.0.0.1:8222/healthz]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - ./monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, http://127.0.0.1:9090/-/ready]

  grafana:
    <<: *service
    image: grafana/grafana:12.1.1
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    # Anyone on this computer may look. Nobody can log in, so the default password opens nothing.
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
    volumes:
      - ./monitoring/grafana:/etc/grafana/provisioning:ro
      - ./monitoring/dashboards:/var/lib/grafana/dashboards:ro
    depends_on:
      prometheus:
        condition: service_healthy
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, http://127.0.0.1:3000/api/health]

volumes:
  nats:
  prometheus:
