"""Build the image, sign in, drill a card, recreate the container and find the attempt.

It uses Docker if an engine answers, and otherwise buildah. It installs nothing, and removes what it makes.
"""

import json
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import click
import httpx2

ROOT = Path(__file__).resolve().parent.parent
ACCOUNT = {"name": "owner", "password": "a password for the test"}
UID, OTHER_UID = 1000, 4321


def run(*command: object, env: dict[str, str] | None = None, check: bool = True) -> str:
    """Returns what it printed: on both streams, if it failed."""
    done = subprocess.run(list(map(str, command)), cwd=ROOT, env=env, capture_output=True, text=True, timeout=1800)
    if done.returncode and check:
        raise click.ClickException(f"{' '.join(done.args)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return (done.stdout + done.stderr if done.returncode else done.stdout).strip()


def confirm(holds: object, claim: str) -> None:
    if not holds:
        raise click.ClickException(f"Not true: {claim}.")
    click.echo(f"ok  {claim}")


class Docker:
    """Runs compose.yaml as a project of its own, with its own volume."""

    unproven = ""

    def __init__(self, port: int) -> None:
        self._env = os.environ | {"BLANKBOARD_PUBLISH": f"127.0.0.1:{port}", "BLANKBOARD_BASE_URL": ""}
        self._project = f"blankboard-test-{port}"

    def _compose(self, *arguments: object, check: bool = True) -> str:
        return run("docker", "compose", "--project-name", self._project, *arguments, env=self._env, check=check)

    def build(self) -> None:
        self._compose("build")

    def start(self) -> None:
        self._compose("up", "--detach", "--force-recreate")

    def log(self) -> str:
        return self._compose("logs")

    def execute(self, *command: str) -> str:
        return self._compose("exec", "-T", "blankboard", *command)

    def check_health(self) -> None:
        self._compose("up", "--wait")

    def stop(self) -> bool:
        self._compose("stop")
        return run("docker", "inspect", "--format={{.State.ExitCode}}", self._compose("ps", "--all", "--quiet")) == "0"

    def start_as_another_user(self) -> str:
        return self._compose("run", "--rm", "-T", f"--user={OTHER_UID}", "blankboard", check=False)

    def close(self) -> None:
        self._compose("down", "--volumes", "--rmi=local", check=False)


class Buildah:
    """Runs the image in a chroot, on this machine's network, with a folder for its volume."""

    def __init__(self, port: int, base: str | None) -> None:
        self._port, self._base = port, base
        self._work = Path(tempfile.mkdtemp(prefix="blankboard-image-"))
        self._data, self._log = self._work / "data", self._work / "log"
        self._buildah = ["buildah", f"--root={self._work}/store", f"--runroot={self._work}/run", "--storage-driver=vfs"]
        self._server: subprocess.Popen[bytes] | None = None
        self.unproven = "compose.yaml (the published port, the named volume, the read-only root), running as PID 1"
        if not base:
            self.unproven += ", and the real base image"

    def _stand_in(self) -> str:
        click.echo("Making a temporary stand-in base image from Debian's packages. --base pulls a real one.")
        rootfs = self._work / "rootfs"
        run("debootstrap", "--variant=minbase", "--include=python3,python3-venv,ca-certificates", "trixie", rootfs)
        if trusted := ssl.get_default_verify_paths().cafile:
            shutil.copy(trusted, rootfs / "etc/ssl/certs/ca-certificates.crt")
        container = run(*self._buildah, "from", "scratch")
        run(*self._buildah, "add", container, rootfs, "/")
        variables = ["--env=PATH=/usr/sbin:/usr/bin:/sbin:/bin", "--env=PIP_CERT=/etc/ssl/certs/ca-certificates.crt"]
        run(*self._buildah, "config", *variables, container)
        run(*self._buildah, "commit", "--rm", container, "localhost/stand-in")
        return "localhost/stand-in"

    def build(self) -> None:
        base = f"--build-arg=BASE={self._base or self._stand_in()}"
        run(*self._buildah, "bud", "--isolation=chroot", "--format=docker", base, "--tag=localhost/blankboard", ROOT)
        self._config = json.loads(run(*self._buildah, "inspect", "localhost/blankboard"))["Docker"]["config"]
        self._data.mkdir(mode=0o700)
        os.chown(self._data, UID, UID)

    def _inside(self, *options: str) -> list[str]:
        return [*self._buildah, "run", "--isolation=chroot", f"--volume={self._data}:/data", *options, "server", "--"]

    def start(self) -> None:
        run(*self._buildah, "rm", "--all")
        run(*self._buildah, "from", "--pull-never", "--name=server", "localhost/blankboard")
        # While the image declares the volume, buildah mounts one of its own over ours.
        run(*self._buildah, "config", "--volume=/data-", f"--env=BLANKBOARD_PORT={self._port}", "server")
        # buildah does not pass on a signal, so the server says where to send it.
        command = ["sh", "-c", 'echo $$ > /data/pid; exec "$@"', "sh", *self._config["Cmd"]]
        with self._log.open("w") as log:
            self._server = subprocess.Popen([*self._inside(), *command], stdout=log, stderr=log)

    def log(self) -> str:
        return self._log.read_text()

    def execute(self, *command: str) -> str:
        return run(*self._inside(), *command)

    def check_health(self) -> None:
        self.execute(*self._config["Healthcheck"]["Test"][1:])

    def stop(self) -> bool:
        if self._server is None or self._server.poll() is not None:
            return False
        os.kill(int((self._data / "pid").read_text()), signal.SIGTERM)
        return self._server.wait(10) == 0

    def start_as_another_user(self) -> str:
        return run(*self._inside(f"--user={OTHER_UID}"), *self._config["Cmd"], check=False)

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self._work)


def has_docker() -> bool:
    try:
        return bool(run("docker", "compose", "version") and run("docker", "info"))
    except (FileNotFoundError, click.ClickException):
        return False


def choose_engine(name: str | None, port: int, base: str | None) -> Docker | Buildah:
    if name != "buildah" and has_docker():
        return Docker(port)
    if name == "docker":
        raise click.ClickException("No Docker engine with the compose plug-in answers.")
    missing = [tool for tool in (["buildah"] if base else ["buildah", "debootstrap"]) if not shutil.which(tool)]
    if not hasattr(os, "geteuid") or os.geteuid():
        missing.append("root")
    if missing:
        raise click.ClickException(f"This needs a running Docker, or else buildah. Missing: {', '.join(missing)}.")
    return Buildah(port, base)


def wait_until_up(client: httpx2.Client, log: Callable[[], str]) -> None:
    for _ in range(240):
        with suppress(httpx2.TransportError):
            client.get("/healthz").raise_for_status()
            return
        time.sleep(0.5)
    raise click.ClickException(f"The server did not start:\n{log()}")


def drill(client: httpx2.Client) -> str:
    """Takes the first card from Start to its last grade, and returns the attempt's id."""
    cards = client.get("/api/cards").json()
    confirm(cards, "the built-in cards are read")
    card = cards[0]
    attempt = client.post(f"/cards/{card['id']}/start").headers["Location"]
    confirm('class="katex"' in client.get(attempt).text, "a statement is typeset")
    client.post(f"{attempt}/reveal")
    client.post(f"{attempt}/number/skip")
    for index in range(len(card["steps"])):
        client.post(f"{attempt}/steps/{index}", data={"grade": "right"})
    return attempt.rpartition("/")[2]


def try_image(engine: Docker | Buildah, client: httpx2.Client) -> None:
    def graded() -> list[str]:
        return [attempt["id"] for attempt in client.get("/api/attempts").json()]

    engine.start()
    wait_until_up(client, engine.log)
    confirm(engine.execute("id", "-u") == str(UID), f"it runs as uid {UID}")
    engine.check_health()
    click.echo("ok  its health check passes")
    confirm(client.get("/api/attempts").status_code == 401, "a stranger is refused")
    for link in re.findall(r"/welcome\?key=\S+", engine.log()):
        client.post(link, data=ACCOUNT)
    client.cookies.clear()
    confirm(client.post("/sign-in", data=ACCOUNT).status_code == 303, "the printed link sets a password that signs in")
    attempt = drill(client)
    confirm(graded() == [attempt], "a card is drilled and graded")
    strays = engine.execute("sh", "-c", f"find / -xdev -user {UID} ! -path '/data*' ! -path '/tmp/*' 2>/dev/null; true")
    confirm(not strays, "it writes nothing outside /data and /tmp")
    confirm(engine.stop(), "SIGTERM stops it cleanly")

    confirm("chown -R" in engine.start_as_another_user(), "under another uid it stops, and prints the remedy")
    engine.start()
    wait_until_up(client, engine.log)
    confirm(graded() == [attempt], "a new container has the attempt, and the sign-in")
    confirm("/welcome" not in engine.log(), "it prints no second link")


@click.command(help=__doc__)
@click.option("--engine", "name", type=click.Choice(["docker", "buildah"]), help="Use this one only.")
@click.option("--base", help="For buildah: a base image to pull, such as docker.io/library/python:3.13-slim.")
def main(name: str | None, base: str | None) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    client = httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)
    with closing(choose_engine(name, port, base)) as engine, client:
        click.echo(f"Building with {type(engine).__name__}. This takes a few minutes.")
        engine.build()
        try_image(engine, client)
    if engine.unproven:
        click.echo(f"Not proven without Docker: {engine.unproven}.")


if __name__ == "__main__":
    main()
