"""Three of Debian's nats-server on loopback, as one MQTT broker. docs/gateway.md has the same."""

import json
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests import needs
from tests.gateway.brokers import LOOPBACK, free_port, wait_until

CONFIG = """
server_name: {name}
listen: {host}:{client}
http: {host}:{monitor}
jetstream {{ store_dir: "{folder}" }}
mqtt {{ listen: {host}:{mqtt} }}
cluster {{
  name: bittable
  listen: {host}:{route}
  routes: [{routes}]
}}
"""


class Node:
    def __init__(self, folder, name):
        self.name, self.folder = name, Path(folder) / name
        self.ports = {use: free_port() for use in ("client", "monitor", "mqtt", "route")}
        self.url = f"mqtt://{LOOPBACK}:{self.ports['mqtt']}"
        self.process = None

    def configure(self, nodes):
        routes = ", ".join(f'"nats://{LOOPBACK}:{node.ports["route"]}"' for node in nodes)
        fields = {"name": self.name, "host": LOOPBACK, "folder": self.folder, "routes": routes}
        self.folder.mkdir()
        (self.folder / "nats.conf").write_text(CONFIG.format(**fields, **self.ports))

    def start(self):
        command = [needs.program("nats-server"), "-c", "nats.conf", "-l", "nats.log"]
        self.process = subprocess.Popen(command, cwd=self.folder)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def report(self):
        """Of JetStream, which stores what MQTT keeps. Empty until the node answers."""
        url = f"http://{LOOPBACK}:{self.ports['monitor']}/jsz?accounts=true&streams=true"
        try:
            with build_opener(ProxyHandler({})).open(url, timeout=5) as answer:
                return json.load(answer)
        except OSError:
            return {}


class Cluster:
    def __init__(self, folder):
        self.nodes = [Node(folder, f"node{number}") for number in (1, 2, 3)]

    def __enter__(self):
        try:
            for node in self.nodes:
                node.configure(self.nodes)
                node.start()
            for node in self.nodes:
                wait_until(lambda n=node: n.report().get("meta_cluster", {}).get("leader"), 60)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            node.kill()

    def leader(self):
        """The node through which every acknowledged message goes, once a client has connected."""
        for account in self.nodes[0].report().get("account_details", ()):
            for stream in account.get("stream_detail", ()):
                if stream["name"] == "$MQTT_msgs":
                    name = stream["cluster"].get("leader")
                    return next((node for node in self.nodes if node.name == name), None)
        return None
