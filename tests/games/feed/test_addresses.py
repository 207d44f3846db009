"""Where a club's webhook may connect. Addresses are only classified here, except those of receivers on loopback."""

import socket
import ssl
from datetime import timedelta
from ipaddress import ip_address, ip_network

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.utils import timezone

from games.feed import posting
from games.feed.addresses import is_open_to_clubs
from tests.support.clubs import found
from tests.support.feed import Receiver, deliver

PUBLIC = ["93.184.216.34", "172.32.0.1", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
NOT_PUBLIC = [
    "0.0.0.0", "0.1.2.3", "127.0.0.1", "127.9.9.9", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.0.1",
    "100.64.0.1", "192.0.0.100", "198.18.0.1", "203.0.113.1", "224.0.0.1", "240.0.0.1", "255.255.255.255",
    "::", "::1", "fe80::1", "fe80::1%eth0", "fec0::1", "fd00::1", "ff02::1", "ff0e::1", "2001:db8::1",
    "::ffff:127.0.0.1", "::ffff:10.0.0.1", "::ffff:0:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1",
    "2002:a00:1::", "2001::a00:1",
]  # fmt: skip


def open_ones(addresses):
    return [each for each in addresses if is_open_to_clubs(ip_address(each))]


def test_only_public_addresses_are_open_and_the_networks_that_the_operator_names(settings):
    assert open_ones(PUBLIC + NOT_PUBLIC) == PUBLIC

    settings.KILLE_WEBHOOK_NETWORKS = [ip_network("10.0.0.0/24"), ip_network("fd00::/8")]
    assert open_ones(NOT_PUBLIC) == ["10.0.0.1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::10.0.0.1"]


@pytest.fixture
def answers(monkeypatch):
    """What each look-up of a name will give, in turn. Nothing is asked of a real resolver."""
    waiting = []

    def look_up(name, port, *_, **__):
        if not waiting:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (each, port or 0)) for each in waiting.pop(0)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return waiting


def outcome_of_a_test(api, hook):
    api.create(f"webhooks/{hook['id']}/test/")
    deliver()
    (tried,) = api.all(f"webhooks/{hook['id']}/deliveries/")[0]["tries"]
    return tried["status"] or tried["error"]


def test_a_private_address_is_refused_as_it_is_saved_and_a_name_as_it_is_connected_to(ada, answers):
    found(ada)
    with Receiver() as receiver:
        hook = ada.create("webhooks/", {"club": "visby", "url": receiver.url.replace("127.0.0.1", "club.example")})
        for host in ("127.0.0.1", "LocalHost", "[::ffff:127.0.0.1]", "club.example@127.0.0.1"):
            url = receiver.url.replace("127.0.0.1", host)
            assert ada.error("POST", "webhooks/", {"club": "visby", "url": url})["code"] == "private_address"
            assert ada.error("PATCH", f"webhooks/{hook['id']}/", {"url": url})["code"] == "private_address"

        answers.append(["127.0.0.1"])
        private, unknown = outcome_of_a_test(ada, hook), outcome_of_a_test(ada, hook)

    assert private == unknown == "club.example is not found on the public internet, and a club’s webhook must be."
    assert receiver.requests == []


def serve_tls(receiver, name, folder):
    """Gives a context that trusts it."""
    key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={name}")
    now, day, pem = timezone.now(), timedelta(days=1), serialization.Encoding.PEM
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (file := folder / "receiver.pem").write_bytes(certificate.public_bytes(pem) + private)
    server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    server.load_cert_chain(file)
    client.load_verify_locations(file)
    receiver.server.socket = server.wrap_socket(receiver.server.socket, server_side=True)
    return client


def test_it_connects_to_the_address_that_was_checked_and_checks_the_certificate_by_the_name(
    ada, answers, settings, monkeypatch, tmp_path
):
    found(ada)
    settings.KILLE_WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    receiver = Receiver()
    trusting, port = serve_tls(receiver, "club.example", tmp_path), receiver.server.server_port
    monkeypatch.setattr(posting, "certificates", lambda: trusting)
    with receiver:
        hook = ada.create("webhooks/", {"club": "visby", "url": f"https://club.example:{port}/"})
        answers.append(["127.0.0.1"])  # A second look-up would fail.
        assert outcome_of_a_test(ada, hook) == 204

        ada.patch(f"webhooks/{hook['id']}/", {"url": f"https://other.example:{port}/"})
        answers.append(["127.0.0.1"])
        assert "Hostname mismatch" in outcome_of_a_test(ada, hook)

    assert [headers["host"] for _, headers in receiver.requests] == [f"club.example:{port}"]


def test_a_names_next_address_is_tried_if_one_takes_no_connection(ada, answers, settings):
    found(ada)
    settings.KILLE_WEBHOOK_NETWORKS = [ip_network("127.0.0.0/8")]
    with Receiver() as receiver, socket.socket() as not_listening:
        not_listening.bind(("127.0.0.2", receiver.server.server_port))
        hook = ada.create("webhooks/", {"club": "visby", "url": receiver.url.replace("127.0.0.1", "club.example")})
        answers.append(["127.0.0.2", "127.0.0.1"])

        assert outcome_of_a_test(ada, hook) == 204
