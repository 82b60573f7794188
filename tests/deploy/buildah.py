"""Builds and runs the Dockerfile with no container engine, and by default with no image registry."""

import json
import os
import ssl
import subprocess
import sys

from devtools.programs import ROOT, find_program

# Debian 13 has the Python of the real base image, and a Node that can build the web app.
_SUITE = "trixie"
_STAND_INS = {"PYTHON_IMAGE": "python3-venv", "NODE_IMAGE": "npm"}
_KEPT = ROOT / ".tools" / "image"


class Buildah:
    def __init__(self, folder):
        self._folder = folder
        # vfs and chroot ask nothing of the kernel, so this also works inside a container.
        self._command = [find_program("buildah"), "--storage-driver", "vfs"]
        self._command += ["--root", str(folder / "storage"), "--runroot", str(folder / "run")]
        self._isolation = ["--isolation", "chroot", "--network", "host"]

    def __call__(self, *arguments):
        return _output(*self._command, *arguments, check=True)

    def build(self, name, *, real_bases, source=ROOT):
        options = [*self._isolation, *self._package_sources()]
        for argument, package in {} if real_bases else _STAND_INS.items():
            options += ["--build-arg", f"{argument}={self.stand_in(package)}"]
        subprocess.run([*self._command, "build", *options, "--tag", name, source], check=True)

    def configuration(self, image):
        return json.loads(self("inspect", "--type", "image", image))["OCIv1"]["config"]

    def run_command(self, container, command, **variables):
        """With the image's own user and variables."""
        options = [part for name, value in variables.items() for part in ("--env", f"{name}={value}")]
        return [*self._command, "run", *self._isolation, *options, container, "--", *command]

    def remove_all(self):
        self("rm", "--all")
        self("rmi", "--all", "--force")

    def stand_in(self, package):
        archive = _KEPT / f"{_SUITE}-{package}.tar"
        if not archive.exists():
            _KEPT.mkdir(parents=True, exist_ok=True)
            partial = archive.with_suffix(".partial.tar")
            options = ["--variant=apt", f"--include={package},ca-certificates"]
            subprocess.run([find_program("mmdebstrap"), *options, _SUITE, partial], check=True)
            partial.rename(archive)
        if self("images", "--quiet", "--filter", f"reference=localhost/with-{package}"):
            return f"localhost/with-{package}"
        container = self("from", "scratch")
        self("add", "--quiet", container, archive, "/")
        self("commit", "--quiet", "--rm", container, f"localhost/with-{package}")
        return f"localhost/with-{package}"

    def _package_sources(self):
        """Mounts that give pip and npm this machine's mirrors and authorities, and leave no trace."""
        pip, npm, mounts = ["[global]"], [], {}
        index = _output(sys.executable, "-m", "pip", "config", "get", "global.index-url")
        if index := os.environ.get("PIP_INDEX_URL", index):
            pip.append(f"index-url={index}")
        npm.append(f"registry={_output('npm', 'config', 'get', 'registry', check=True)}")
        if authorities := ssl.get_default_verify_paths().cafile:
            mounts[os.path.realpath(authorities)] = "/run/authorities.pem"
            pip.append("cert=/run/authorities.pem")
            npm.append("cafile=/run/authorities.pem")
        for name, lines, place in (("pip.conf", pip, "/etc/pip.conf"), ("npmrc", npm, "/root/.npmrc")):
            (self._folder / name).write_text("\n".join(lines) + "\n")
            mounts[self._folder / name] = place
        return [part for source, place in mounts.items() for part in ("--volume", f"{source}:{place}:ro")]


def _output(*command, check=False):
    errors = None if check else subprocess.DEVNULL
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=errors, text=True, check=check
    ).stdout.strip()
