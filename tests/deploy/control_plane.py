"""A real Kubernetes control plane on loopback. It has no node, so its pods stay Pending."""

import json
import secrets
import subprocess
from contextlib import ExitStack

from devtools import Process, find_program, free_port, wait_until

_CONTROLLERS = "deployment,replicaset,statefulset,serviceaccount,horizontalpodautoscaling,disruption"


class ControlPlane(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self._kubeconfig = folder / "kubeconfig"

    def start(self):
        key, certificate = self._make_certificate()
        port, token = free_port(), secrets.token_hex()
        (self._folder / "tokens.csv").write_text(f"{token},operator,operator,system:masters\n")
        self._write_kubeconfig(f"https://127.0.0.1:{port}", certificate, token)

        etcd = f"http://127.0.0.1:{free_port()}"
        self._run(
            "etcd",
            data_dir=self._folder / "etcd",
            listen_client_urls=etcd,
            advertise_client_urls=etcd,
            listen_peer_urls=f"http://127.0.0.1:{free_port()}",
            initial_advertise_peer_urls=etcd,
            initial_cluster=f"default={etcd}",
        )
        server = self._run(
            "kube-apiserver",
            etcd_servers=etcd,
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
            secure_port=port,
            endpoint_reconciler_type="none",
            service_cluster_ip_range="10.96.0.0/16",
            tls_cert_file=certificate,
            tls_private_key_file=key,
            token_auth_file=self._folder / "tokens.csv",
            service_account_issuer="https://127.0.0.1",
            service_account_key_file=key,
            service_account_signing_key_file=key,
        )
        wait_until(
            lambda: not server.running or self.attempt("get", "--raw", "/readyz").returncode == 0, timeout=120
        )
        assert server.running, server.log_tail()
        self._run(
            "kube-controller-manager",
            kubeconfig=self._kubeconfig,
            controllers=_CONTROLLERS,
            leader_elect="false",
            secure_port=0,
            horizontal_pod_autoscaler_sync_period="1s",
        )

    def attempt(self, *arguments, text=None):
        command = [find_program("kubectl"), "--kubeconfig", self._kubeconfig]
        command += ["--cache-dir", self._folder / "cache", "--warnings-as-errors", *arguments]
        return subprocess.run(command, input=text, capture_output=True, text=True)

    def kubectl(self, *arguments, text=None):
        done = self.attempt(*arguments, text=text)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def _run(self, name, **options):
        flags = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
        process = Process(name, [find_program(name), *flags], directory=self._folder)
        self.callback(process.kill)
        return process.start()

    def _make_certificate(self):
        key, certificate = self._folder / "key.pem", self._folder / "certificate.pem"
        command = [find_program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1"]
        command += ["-subj", "/CN=apiserver", "-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
        return key, certificate

    def _write_kubeconfig(self, url, certificate, token):
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [
                {"name": "test", "cluster": {"server": url, "certificate-authority": str(certificate)}}
            ],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self._kubeconfig.write_text(json.dumps(config))
