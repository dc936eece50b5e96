#!/usr/bin/env bash
# Runs inside scripts/checks/test-system's container.
set -euxo pipefail
export HOME=/root

well() { for _ in {1..30}; do whistle doctor >/dev/null && break || sleep 1; done && whistle doctor; }

rm -rf /root/.config/whistle /root/.local/share/whistle
whistle upload /source/Media/Samples/when-the-saints.m4a | grep 'When the Saints'
whistle setup --name Choir --address 127.0.0.1 --admin ada --uses 3 --yes | tee /tmp/said
well
systemctl is-enabled whistle whistle-backup.timer
systemctl is-active whistle whistle-backup.timer

export SSL_CERT_FILE=/tmp/root.crt
curl -fsS http://127.0.0.1/trust/root.crt -o "$SSL_CERT_FILE"
whistle signup "$(grep -o 'https://[^ ]*invitation=[a-z0-9_]*' /tmp/said)" "singer$RANDOM"
whistle upload /source/Media/Samples/when-the-saints.m4a | grep 'When the Saints'
[[ $(curl -s -o /dev/null -w '%{http_code}' https://127.0.0.1/api/v1/whistles) == 401 ]]

DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends /packages/new/*.deb
[[ $(dpkg-query -W -f '${Version}' whistle) == *+*.g* ]]
whistle setup --yes
well
[[ $(whistle list --json | wc -l) == 1 ]]
whistle upload /source/Media/Samples/ode-to-joy.wav | grep 'Ode to Joy'

systemctl kill --signal KILL whistle
well
systemctl start whistle-backup
whistle restore /var/backups/whistle --dry-run
whistle setup --yes
well
[[ -z $(find /var/lib/whistle /var/backups/whistle ! -user whistle) ]]

# A new site, with its library on another disk, and music in a home that the service cannot otherwise see.
systemctl stop whistle whistle-backup
find /var/lib/whistle /var/backups/whistle -mindepth 1 -delete
rm -rf /root/.config/whistle
install -d -m 700 /home/ada
install -D -m 644 /source/Media/Samples/when-the-saints.m4a '/home/ada/Music/The Band - Our Parade.m4a'
wishes=(--address 127.0.0.1 --admin ada --store /srv/whistle --music /home/ada/Music)
runuser -u nobody -- whistle setup "${wishes[@]}" --dry-run | grep BindReadOnlyPaths
whistle setup "${wishes[@]}" --yes | tee /tmp/said
well
whistle signup "$(grep -o 'https://[^ ]*invitation=[a-z0-9_]*' /tmp/said)" singer
whistle upload /source/Media/Samples/ode-to-joy.wav | grep 'Ode to Joy'
timeout 30 bash -c 'until whistle tunes list --book music | grep "Our Parade"; do sleep 1; done'
[[ -n $(find /srv/whistle/assets -type f) ]]
touch /passed
