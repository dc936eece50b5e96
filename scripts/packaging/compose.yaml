# Whistle behind Caddy. docs/hosting/container.md has the steps.
services:
  whistle:
    build:
      context: ../..
      dockerfile: scripts/packaging/Containerfile
    restart: unless-stopped
    stop_grace_period: 40s
    read_only: true
    tmpfs: /tmp
    environment:
      WHISTLE_SERVER_URL: https://${WHISTLE_HOST:-localhost}
      # No port is published, so only Caddy comes from these.
      WHISTLE_SERVER_PROXY: 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16
    volumes:
      - whistle:/var/lib/whistle
      - ${WHISTLE_MUSIC:-./music}:/music:ro
  caddy:
    image: caddy:2
    command: caddy reverse-proxy --from ${WHISTLE_HOST:-localhost} --to whistle:8737
    restart: unless-stopped
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - caddy:/data
volumes:
  whistle:
  caddy:
