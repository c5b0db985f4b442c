"""The client's connection to the add-on, against the simulator's server."""

import shutil
import ssl
import subprocess

import pytest

from tests.support.plants import snapshot, tripped
from tests.support.wincc import TOKEN
from unicos_assistant.adapters.plant.addon_client import AddonClient
from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.simulator.server import PlantServer

PLANT = snapshot(*tripped())


def test_requests_share_one_connection():
    """Each new connection makes the real server wait for a name server."""
    with PlantServer(lambda: PLANT) as server:
        transport = AddonClient(server.url, "", None)
        for _ in range(5):
            transport.ask("health", Deadline(20))
            transport.ask("devices", Deadline(20), {"aliases": ["EV"]})
        assert (server.requests.total(), server.connections) == (10, 1)


def test_a_connection_that_the_server_drops_as_it_is_reused_is_replaced():
    server = PlantServer(lambda: PLANT)

    class AnswersOnce(server.RequestHandlerClass):
        has_answered = False

        def do_GET(self):  # noqa: N802 - the name is http.server's
            if self.has_answered:
                self.close_connection = True
            else:
                self.has_answered = True
                super().do_GET()

    server.RequestHandlerClass = AnswersOnce
    with server:
        transport = AddonClient(server.url, "", None)
        for _ in range(3):
            assert transport.ask("health", Deadline(20))["system"] == "S1"
        assert server.connections == 3


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl program")
def test_the_certificate_that_the_readme_makes_is_accepted_only_when_configured(tmp_path):
    command = (
        "openssl req -x509 -newkey rsa:3072 -nodes -days 825 -keyout privkey.pem "
        "-out certificate.pem -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "privkey.pem")
    server = PlantServer(lambda: PLANT, token=TOKEN)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    url = f"https://localhost:{server.server_port}"
    with server:
        with pytest.raises(CouldNotLookError, match="certificate"):
            AddonClient(url, TOKEN, None).ask("health", Deadline(20))
        assert not server.requests
        trusting = AddonClient(url, TOKEN, tmp_path / "certificate.pem")
        assert trusting.ask("health", Deadline(20))["system"] == "S1"
