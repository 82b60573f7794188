# Generated from k8s/chart by `make manifests`. Do not edit.
# Starts NATS, once no other node runs 2.10.
#
# A 2.10 leader leaves it to each follower to refuse a write that has lost a race, and 2.15 stores it. The copies
# then differ, and every game under way is lost. So a new node passes its probes and stays out, the rollout goes
# on, and all three start together. Games pause meanwhile.
set -u

has_old_peer() {
  for node in 0 1 2; do
    timeout 3 wget -qO- "http://fleetfire-nats-$node.fleetfire-nats:8222/varz" 2> /dev/null
  done | grep -q '"version": *"2\.10\.'
}

trap exit TERM
while "$1" --version | grep -qv 'v2\.10\.' && has_old_peer; do
  [ -e /data/waiting ] || echo "Waiting until no node runs NATS 2.10."
  touch /data/waiting
  sleep 1
done
rm -f /data/waiting
exec "$@"
