"""What kustomize makes of an overlay, and what Kubernetes would hand to its containers."""

import os
import re
import subprocess

import yaml

from devtools import find_program
from tests.deploy.files import K8S

# As docs/operations/deploying.md makes it. Unquoted, NATS would read these as faulty numbers.
SECRETS = {
    "fleetfire-nats": {"password": "5e7bcd01", "route-password": "3f1a9c"},
    "fleetfire-console": {"token": "0123456789abcdef"},
}


def with_components(overlay, components, folder):
    """Makes the folder a kustomization: the overlay, with these components."""
    k8s = os.path.relpath(K8S, folder)
    kustomization = {
        "namespace": "fleetfire",
        "resources": [f"{k8s}/overlays/{overlay}"],
        "components": [f"{k8s}/components/{name}" for name in components],
    }
    (folder / "kustomization.yaml").write_text(yaml.safe_dump(kustomization))
    return folder


def selects(selector, labels):
    def holds(expression):
        key = expression["key"]
        return {"Exists": key in labels, "In": labels.get(key) in expression.get("values", ())}[
            expression["operator"]
        ]

    matching = selector.get("matchLabels", {}).items() <= labels.items()
    return matching and all(map(holds, selector.get("matchExpressions", ())))


class Workload:
    def __init__(self, manifest):
        self.kind, self.name, self.spec = manifest["kind"], manifest["metadata"]["name"], manifest["spec"]
        self.labels = self.spec["template"]["metadata"]["labels"]
        self.pod = self.spec["template"]["spec"]
        (self.container,) = self.pod["containers"]
        self.ports = {port["name"]: port["containerPort"] for port in self.container["ports"]}
        self.protocols = {
            port["containerPort"]: port.get("protocol", "TCP") for port in self.container["ports"]
        }

    def probes(self):
        for kind in ("startupProbe", "livenessProbe", "readinessProbe"):
            if request := self.container[kind].get("httpGet"):
                yield self.ports[request["port"]], request["path"]


class Manifests:
    def __init__(self, folder):
        done = subprocess.run([find_program("kubectl"), "kustomize", folder], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        self._objects = list(yaml.safe_load_all(done.stdout))
        self.deployments = [Workload(manifest) for manifest in self.all("Deployment").values()]
        (self.nats,) = [Workload(manifest) for manifest in self.all("StatefulSet").values()]
        self.bridges = [d for d in self.deployments if d.container["args"][0] == "bridge"]
        self.services = [d for d in self.deployments if d not in self.bridges]
        self.workloads = [*self.deployments, self.nats]

    def all(self, kind):
        return {
            manifest["metadata"]["name"]: manifest for manifest in self._objects if manifest["kind"] == kind
        }

    def selected(self, selector):
        return [workload for workload in self.workloads if selects(selector, workload.labels)]

    def behind(self, service):
        (workload,) = self.selected({"matchLabels": self.all("Service")[service]["spec"]["selector"]})
        return workload

    def variables(self, workload, pod_name="pod"):
        variables = {}
        for source in workload.container.get("envFrom", ()):
            variables |= self.all("ConfigMap")[source["configMapRef"]["name"]]["data"]
        for entry in workload.container["env"]:
            match entry:
                case {"value": text}:
                    value = re.sub(r"\$\((\w+)\)", lambda found: variables[found[1]], text)
                case {"valueFrom": {"secretKeyRef": {"name": name, "key": key}}}:
                    value = SECRETS[name][key]
                case {"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}:
                    value = pod_name
                case _:
                    raise AssertionError(f"Teach this check about {entry}.")
            variables[entry["name"]] = value
        return variables

    def mounted_files(self, workload):
        maps = {volume["name"]: volume["configMap"]["name"] for volume in workload.pod["volumes"]}
        return {
            f"{mount['mountPath']}/{name}": text
            for mount in workload.container["volumeMounts"]
            if mount["name"] in maps
            for name, text in self.all("ConfigMap")[maps[mount["name"]]]["data"].items()
        }

    def lets_in(self, source, target, port):
        """Whether the NetworkPolicies admit a workload, or with None something outside the namespace."""

        def admits(rule):
            peers = [peer["podSelector"] for peer in rule.get("from", ()) if "podSelector" in peer]
            known = "from" not in rule or (source and any(selects(peer, source.labels) for peer in peers))
            opened = [(entry["port"], entry.get("protocol", "TCP")) for entry in rule["ports"]]
            return known and (port, target.protocols[port]) in opened

        policies = [policy["spec"] for policy in self.all("NetworkPolicy").values()]
        policies = [policy for policy in policies if selects(policy["podSelector"], target.labels)]
        return not policies or any(admits(rule) for policy in policies for rule in policy.get("ingress", ()))
