"""Downloads and packs, against a server on loopback and a wheel in a local folder."""

import contextlib
import dataclasses
import errno
import gzip
import hashlib
import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub.constants  # (before HF_ENDPOINT changes: it reads that once)
import pytest

from tokenlab.cli import main
from tokenlab.data import cache, download, manifest, packs
from tokenlab.data.manifest import DataFile, HubFile, Wheel

CONTENT = b"some vocabulary\n" * 5000
ON_HUB = HubFile("us/words", "0" * 40, "words.txt")
HUB = f"/us/words/resolve/{ON_HUB.revision}/words.txt"


def sha256(data):
    return hashlib.sha256(data).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        """The hub's client asks about a file before it fetches it."""
        self.send_response(next(self.server.head_statuses, 200))
        self.send_header("Retry-After", "7")
        self.send_header("Content-Length", str(len(CONTENT)))
        self.send_header("ETag", '"words"')
        self.send_header("X-Repo-Commit", ON_HUB.revision)
        self.end_headers()

    def do_GET(self):
        self.server.paths.append(self.path)
        self.server.credentials.append(self.headers["Authorization"])
        behaviour = self.server.script.pop(0) if self.server.script else "good"
        if behaviour == "silent":
            self.server.closing.wait(30)
            return
        self.send_response({"missing": 404, "busy": 429, "moved": 302}.get(behaviour, 200))
        self.send_header("Retry-After", "7")
        self.send_header("Location", "/moved")
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        bodies = {"cut": CONTENT[:100], "stall": CONTENT[:100], "wrong": CONTENT[::-1]}
        self.wfile.write(bodies.get(behaviour, CONTENT))
        if behaviour == "stall":
            self.server.closing.wait()

    def do_CONNECT(self):
        """As a school's proxy does, it answers in the host's place, with its own certificate."""
        self.server.paths.append("tunnel")
        self.send_response(200)
        self.end_headers()
        with (
            contextlib.suppress(OSError),
            self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel,
        ):
            Handler(tunnel, self.client_address, self.server)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The manifest holds one file, which only this server offers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.script, running.paths, running.closing = [], [], threading.Event()
        running.head_statuses, running.credentials = iter([]), []
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{running.server_port}"
        for name in list(manifest.MANIFEST):
            monkeypatch.delitem(manifest.MANIFEST, name)
        file = DataFile("words", len(CONTENT), sha256(CONTENT), "MIT", "us", f"{url}/pub", ON_HUB)
        monkeypatch.setitem(manifest.MANIFEST, "words", file)
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setenv("HF_TOKEN", "made-up")
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)
        monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))  # each download reads the whole store
        monkeypatch.setenv("TOKENLAB_DATA", str(tmp_path / "data"))
        monkeypatch.delenv("TOKENLAB_ROUTES", raising=False)
        yield running
        running.closing.set()
        running.shutdown()


@pytest.mark.parametrize(
    ("script", "paths"),
    [
        ([], ["/pub"]),
        (["cut"], ["/pub", "/pub"]),
        (["wrong", "wrong"], ["/pub", "/pub", HUB]),
        (["missing"], ["/pub", HUB]),
        (["silent"], ["/pub", HUB]),
        (["stall"], ["/pub", HUB]),
        (["moved"], ["/pub", "/moved"]),
    ],
)
def test_a_bad_download_is_tried_again_or_elsewhere(server, script, paths, monkeypatch):
    if script in (["silent"], ["stall"]):
        monkeypatch.setattr(download, "TIMEOUT_SECONDS", 1)
    server.script = list(script)
    assert cache.fetch("words").read_bytes() == CONTENT
    cache.fetch("words")
    assert server.paths == paths
    assert not list(cache.data_folder().glob("*.part"))


@pytest.fixture
def waits(monkeypatch):
    """The pauses that were asked for. None is taken."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


@pytest.mark.parametrize("trouble", ["busy", "cut", "wrong", "stall"])
def test_the_hub_route_gets_past_one_bad_answer(server, trouble, waits, monkeypatch):
    monkeypatch.setenv("TOKENLAB_ROUTES", "hub")
    if trouble == "stall":
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DOWNLOAD_TIMEOUT", 1)
    server.script = [trouble]
    assert cache.fetch("words").read_bytes() == CONTENT
    assert server.paths == [HUB, HUB]
    assert (max(waits, default=0) >= 7) == (trouble == "busy")


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_hub_is_given_the_time_that_it_asks_for(server, status, waits, monkeypatch):
    monkeypatch.setenv("TOKENLAB_ROUTES", "hub")
    server.head_statuses = iter([status] * 3)
    assert cache.fetch("words").read_bytes() == CONTENT
    assert max(waits) >= 7


def test_the_hubs_token_goes_to_the_hub_alone(server):
    server.script = ["missing"]
    cache.fetch("words")
    assert dict(zip(server.paths, server.credentials)) == {"/pub": None, HUB: "Bearer made-up"}


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("HF_HUB_DOWNLOAD_TIMEOUT", "0", None),
        ("HF_HUB_DOWNLOAD_TIMEOUT", "soon", "'soon'"),
        ("HF_HUB_OFFLINE", "1", "HF_HUB_OFFLINE"),
    ],
)
def test_settings_that_the_hubs_client_reads_as_it_starts(server, variable, value, cause):
    program = (
        "from tokenlab.cli import main; from tokenlab.data.manifest import *; MANIFEST.clear();"
        f"MANIFEST['words'] = {manifest.MANIFEST['words']!r}; raise SystemExit(main(['fetch']))"
    )
    settings = os.environ | {"TOKENLAB_ROUTES": "hub", variable: value}
    said = subprocess.run([sys.executable, "-c", program], env=settings, capture_output=True).stderr
    assert server.paths == ([] if cause else [HUB]) and b"Traceback" not in said
    assert cause.encode() in said if cause else cache.is_intact(manifest.MANIFEST["words"])


@pytest.fixture
def proxy(server, tmp_path, monkeypatch):
    """The server is also a proxy, and the publisher is behind it. Gives the proxy's certificate."""
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the certificate")
    certificate, key = tmp_path / "proxy.pem", tmp_path / "proxy.key"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -addext"
    paths = ["-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), "subjectAltName=IP:127.0.0.1", *paths], check=True)
    server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.tls.load_cert_chain(certificate, key)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("TOKENLAB_ROUTES", "publisher")
    secure = f"https://127.0.0.1:{server.server_port}/pub"
    manifest.MANIFEST["words"] = dataclasses.replace(manifest.MANIFEST["words"], publisher=secure)
    return certificate


def test_a_proxy_works_once_its_certificate_is_trusted(server, proxy, monkeypatch):
    with pytest.raises(cache.DataError, match="publisher: .* out of reach .*certificate"):
        cache.fetch("words")
    monkeypatch.setenv("SSL_CERT_FILE", str(proxy))  # stands in for the system's own store
    assert cache.fetch("words").read_bytes() == CONTENT
    assert server.paths == ["tunnel", "tunnel", "/pub"]


@pytest.mark.parametrize("address", ["odd://127.0.0.1", "http://127.0.0.1:x"])
def test_a_malformed_proxy_fails_only_its_route(server, address, monkeypatch):
    monkeypatch.setenv("https_proxy", address)
    monkeypatch.setenv("TOKENLAB_ROUTES", "publisher")
    with pytest.raises(cache.DataError, match="publisher: .* out of reach"):
        cache.fetch("words")


@pytest.mark.parametrize("status", [401, 404])
def test_a_refusal_by_the_hub_is_named(server, status, monkeypatch):
    monkeypatch.setenv("TOKENLAB_ROUTES", "hub")
    server.head_statuses = iter([status] * 9)
    with pytest.raises(cache.DataError, match=f"hub: us/words/words.txt: .*{status}"):
        cache.fetch("words")


def test_a_corrupt_file_is_fetched_again(server):
    cache.fetch("words").write_bytes(CONTENT[:-1] + b"x")
    assert cache.fetch("words").read_bytes() == CONTENT


def test_fetching_at_once_downloads_once(server):
    with ThreadPoolExecutor(6) as pool:
        assert {path.read_bytes() for path in pool.map(cache.fetch, ["words"] * 6)} == {CONTENT}
    assert server.paths == ["/pub"]


def test_total_failure_says_which_file_what_was_tried_and_what_to_do(server, capsys):
    server.script = ["missing", "wrong", "wrong"]
    assert main(["fetch"]) == 1
    message = capsys.readouterr().err
    for part in ("get words", "publisher:", "404", "hub:", "wrong SHA-256", "fetch --from"):
        assert part in message
    assert not (cache.data_folder() / "words").exists()


@pytest.mark.parametrize(("routes", "cause"), [("none", "turned off"), ("hubb", "is 'hubb'")])
def test_routes_can_be_turned_off(server, routes, cause, monkeypatch):
    monkeypatch.setenv("TOKENLAB_ROUTES", routes)
    with pytest.raises(cache.DataError, match=cause):
        cache.fetch("words")
    assert server.paths == []


def test_reading_writes_nothing_and_others_may_read(server):
    previous = os.umask(0o022)
    try:
        path = cache.fetch("words")
    finally:
        os.umask(previous)
    path.with_name("words.lock").unlink(missing_ok=True)
    assert cache.fetch("words").stat().st_mode & 0o044 == 0o044
    assert list(path.parent.iterdir()) == [path]


def test_a_folder_that_cannot_be_written_is_named(server, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TOKENLAB_DATA", str(tmp_path / "file" / "data"))
    with pytest.raises(cache.DataError, match="cannot be written"):
        cache.fetch("words")


@pytest.mark.parametrize("tampered", [False, True])
def test_the_index_route_checks_the_wheel(server, tampered, tmp_path, monkeypatch):
    path = tmp_path / "sample-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("words.gz", gzip.compress(CONTENT))
        wheel.writestr("sample-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        wheel.writestr(
            "sample-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: sample\nVersion: 1.0\n"
        )
    source = Wheel("sample==1.0", sha256(path.read_bytes() + b"x" * tampered), "words.gz")
    manifest.MANIFEST["words"] = dataclasses.replace(manifest.MANIFEST["words"], index=source)
    for name, value in {
        "TOKENLAB_ROUTES": "index",
        "PIP_NO_INDEX": "1",
        "PIP_REQUIRE_HASHES": "1",
        "PIP_FIND_LINKS": path.parent.as_uri(),
    }.items():
        monkeypatch.setenv(name, value)
    if tampered:
        with pytest.raises(cache.DataError, match="wheel with the wrong SHA-256"):
            cache.fetch("words")
    else:
        assert cache.fetch("words").read_bytes() == CONTENT


def write_version_1_pack(path, content=CONTENT, **changes):
    index = {"format": "tokenlab-pack", "version": 1, "files": {"words": sha256(CONTENT)}}
    with zipfile.ZipFile(path, "w") as pack:
        pack.writestr("pack.json", json.dumps(index | changes))
        pack.writestr("words", content)


def test_a_pack_carries_the_data_offline(server, tmp_path, monkeypatch):
    assert main(["fetch", "--pack", str(tmp_path / "new.zip")]) == 0
    write_version_1_pack(tmp_path / "v1.zip")
    monkeypatch.setenv("TOKENLAB_ROUTES", "none")
    for name in ("new", "v1"):
        monkeypatch.setenv("TOKENLAB_DATA", str(tmp_path / name))
        assert main(["fetch", "--from", str(tmp_path / f"{name}.zip")]) == 0
        assert cache.fetch("words").read_bytes() == CONTENT


def test_weights_are_packed_only_with_all(server, tmp_path, monkeypatch):
    weights = dataclasses.replace(manifest.MANIFEST["words"], name="weights", optional=True)
    monkeypatch.setitem(manifest.MANIFEST, "weights", weights)
    for flags in ([], ["--all"]):
        main(["fetch", "--pack", str(tmp_path / "pack.zip"), *flags])
        with zipfile.ZipFile(tmp_path / "pack.zip") as pack:
            assert ("weights" in pack.namelist()) == bool(flags)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"content": CONTENT[::-1]}, "wrong SHA-256"),
        ({"version": 2}, "newer tokenlab"),
        ({"format": "other"}, "not a tokenlab data pack"),
        ({"files": {"../escape": "0"}}, "does not know"),
        ({"files": None}, "damaged"),
    ],
)
def test_a_bad_pack_is_refused_and_harms_nothing(server, changes, cause, tmp_path):
    cache.fetch("words")
    write_version_1_pack(tmp_path / "pack.zip", **changes)
    with pytest.raises(cache.DataError, match=cause):
        packs.load_pack(tmp_path / "pack.zip")
    assert stored_files() == ["words"]
    assert cache.is_intact(manifest.MANIFEST["words"])


def stored_files():
    return [path.name for path in cache.data_folder().iterdir() if path.suffix != ".lock"]


def test_a_full_disk_is_not_blamed_on_the_pack(server, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_version_1_pack(tmp_path / "pack.zip")
    monkeypatch.setattr(packs, "copy_verified", full)
    with pytest.raises(cache.DataError, match="The disk that holds .* is full"):
        packs.load_pack(tmp_path / "pack.zip")


def test_loading_a_pack_clears_up_after_a_killed_load(server, tmp_path):
    (cache.data_folder() / "unpacking").mkdir(parents=True)
    (cache.data_folder() / "unpacking" / "half").touch()
    write_version_1_pack(tmp_path / "pack.zip")
    packs.load_pack(tmp_path / "pack.zip")
    assert stored_files() == ["words"]


def test_no_flipped_byte_or_cut_gets_bad_data_in(server, tmp_path):
    path = tmp_path / "pack.zip"
    packs.write_pack(path, manifest.needed_files(True))
    sound, refused = path.read_bytes(), 0
    for place in range(0, len(sound), 3):
        for damaged in (
            sound[:place],
            sound[:place] + bytes([sound[place] ^ 0xFF]) + sound[place + 1 :],
        ):
            path.write_bytes(damaged)
            try:
                packs.load_pack(path)
            except cache.DataError:
                refused += 1
            assert cache.is_intact(manifest.MANIFEST["words"])
    assert refused > len(sound) / 3


def test_pip_says_why_it_could_not_reach_its_index(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("PIP_RETRIES", "1")
        monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        with pytest.raises(download.RouteError, match="refused"):
            download._from_index(Wheel("sample==1.0", "", None))
