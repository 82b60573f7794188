#!/bin/sh
# The node of node.py, which starts it in namespaces of its own and in an empty folder.
set -eu
if grep -q '^ *0 *0 ' /proc/self/uid_map; then
  echo "Refusing to run as the machine's real root."
  exit 1
fi

debian=$WORK/debian
libraries=$debian/usr/lib/$(uname -m)-linux-gnu
address=10.99.0.1
export KUBECONFIG=$PWD/kubeconfig XTABLES_LIBDIR=$libraries/xtables
export PATH=$PWD/bin:$debian/usr/bin:$debian/usr/sbin:$WORK/kubernetes/bin:$WORK/network/bin:$PATH
mkdir bin cni logs plugins var-lib var-log

start() {
  "$@" > "logs/$1.log" 2>&1 &
}

# In this mount namespace only: nothing here can write to the machine's cgroups or sysctls.
awk '$2 ~ "^/sys/fs/cgroup" { print $2 }' /proc/mounts | xargs -rn1 mount -o remount,bind,ro
for settings in /proc/sys/vm /proc/sys/kernel; do
  mount --bind $settings $settings
  mount -o remount,bind,ro $settings
done
mount -t tmpfs tmpfs /run
mount --bind var-lib /var/lib
mount --bind var-log /var/log
mount --make-rshared /

hostname node
ip link set lo up
ip link add node0 up type bridge
ip address add $address/24 dev node0
ip route add 10.96.0.0/16 dev node0
for tool in iptables iptables-save iptables-restore ip6tables ip6tables-save ip6tables-restore; do
  printf '#!/bin/sh\nLD_LIBRARY_PATH=%s exec xtables-nft-multi %s "$@"\n' "$libraries" $tool > bin/$tool
  chmod +x bin/$tool
done

token=$(openssl rand -hex 16)
echo "$token,admin,admin,system:masters" > tokens.csv
openssl genrsa -out accounts.key 2048
touch resolv.conf

cat > kubeconfig << END
apiVersion: v1
kind: Config
current-context: node
contexts: [{name: node, context: {cluster: node, user: admin, namespace: fleetfire}}]
clusters: [{name: node, cluster: {server: "https://$address:6443", certificate-authority: $PWD/certs/apiserver.crt}}]
users: [{name: admin, user: {token: "$token"}}]
END

cat > containerd.toml << END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs",
  "io.containerd.snapshotter.v1.btrfs", "io.containerd.snapshotter.v1.devmapper", "io.containerd.snapshotter.v1.zfs"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/pause:1"
disable_apparmor = true
disable_cgroup = true
disable_hugetlb_controller = true
restrict_oom_score_adj = true
cni = { bin_dir = "$debian/usr/lib/cni", conf_dir = "$PWD/cni" }
END

cat > cni/pods.conflist << END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [
  {"type": "ptp", "ipam": {"type": "host-local", "subnet": "10.244.0.0/24", "routes": [{"dst": "0.0.0.0/0"}]}}]}
END

cat > kubelet.yaml << END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
featureGates: {KubeletInUserNamespace: true}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
localStorageCapacityIsolation: false
evictionHard: {memory.available: 10Mi}
imageGCHighThresholdPercent: 100
clusterDNS: [$address]
clusterDomain: cluster.local
resolvConf: $PWD/resolv.conf
volumePluginDir: $PWD/plugins
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
END

cat > proxy.yaml << END
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
mode: iptables
clusterCIDR: 10.244.0.0/24
clientConnection: {kubeconfig: $KUBECONFIG}
conntrack: {maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}
END

cat > Corefile << END
.:53 {
  bind $address
  kubernetes cluster.local {
    kubeconfig $KUBECONFIG node
  }
}
END

start containerd --config containerd.toml
start etcd --data-dir etcd --unsafe-no-fsync
start kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir certs --advertise-address $address \
  --service-cluster-ip-range 10.96.0.0/16 --token-auth-file tokens.csv --authorization-mode RBAC \
  --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
  --service-account-issuer https://kubernetes.default.svc --kubelet-preferred-address-types InternalIP
until ctr version && kubectl get --raw /readyz; do sleep 1; done
for image in "$WORK"/images/*.tar; do ctr --namespace k8s.io images import "$image"; done
start kube-controller-manager --kubeconfig kubeconfig --leader-elect=false \
  --service-account-private-key-file accounts.key --flex-volume-plugin-dir plugins
start kube-scheduler --kubeconfig kubeconfig --leader-elect=false
start kubelet --config kubelet.yaml --kubeconfig kubeconfig --node-ip $address
start kube-proxy --config proxy.yaml
start coredns -conf Corefile
start traefik --global.checknewversion=false --global.sendanonymoususage=false \
  --entrypoints.web.address=127.0.0.1:8000 --providers.kubernetesingress=true

{
  cat << END
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: traefik, annotations: {ingressclass.kubernetes.io/is-default-class: "true"}}
spec: {controller: traefik.io/ingress-controller}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: local, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
provisioner: kubernetes.io/no-provisioner
END
  # A volume that has been used is never bound again, so each install gets three empty ones.
  for volume in $(seq 60); do
    mkdir /var/lib/volume-"$volume"
    cat << END
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume-$volume}
spec:
  storageClassName: local
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /var/lib/volume-$volume}
  nodeAffinity:
    required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: Exists}]}]}
END
  done
} | kubectl apply --filename -

echo "The node is up, for an hour at most."
exec sleep 3600
