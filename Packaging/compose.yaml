# Whistle behind Caddy. Whistle's makers have not run this file. docs/hosting/install.md has the steps.
services:
  whistle:
    build:
      context: ..
      dockerfile: Packaging/Containerfile
    restart: unless-stopped
    stop_grace_period: 40s
    volumes:
      - whistle:/var/lib/whistle
  caddy:
    image: caddy:2
    command: caddy reverse-proxy --from ${WHISTLE_HOST:?Set it to the public name of the site} --to whistle:8737
    restart: unless-stopped
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - caddy:/data
volumes:
  whistle:
  caddy:
