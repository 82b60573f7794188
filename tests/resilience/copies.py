"""Copying a cluster's store, and going back to the copy. The services, and so the sockets, stay up."""

import shutil


def take_copy(cluster):
    cluster.nats.stop()
    shutil.copytree(cluster.nats.store, cluster.directory / "copy")
    cluster.nats.start()
    cluster.wait_ready()


def restore(cluster):
    cluster.nats.kill()
    cluster.nats.wipe()
    shutil.copytree(cluster.directory / "copy", cluster.nats.store)
    cluster.nats.start()
    cluster.wait_ready()
