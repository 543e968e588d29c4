"""Runs schemathesis over the JSON API, looking for a 5xx: `python -m benchmarks.faults.api [SCHEMATHESIS]`.

Unless it is given the program's path, it installs schemathesis into a scratch environment.
"""

import json
import subprocess
import sys
import venv
from collections import Counter
from urllib.parse import urlsplit

from benchmarks.harness import print_table
from benchmarks.server import Client, Server, enrol, scratch

EXAMPLES = 300


def install(folder):
    print("Installing schemathesis into a scratch environment.", file=sys.stderr)
    venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", "schemathesis>=4,<5"], check=True)
    return folder / "bin/schemathesis"


def main(program=None):
    with scratch() as folder:
        program = program or install(folder / "venv")
        (keys,) = enrol(folder / "data", 1)
        with Server(folder / "data") as server:
            client = Client(server, keys)
            schema = json.loads(client.get("/api/openapi.json").body)
            # Told of real cards, it gets past the first refusal.
            fields = schema["components"]["schemas"]["AttemptIn"]["properties"]
            fields["card"]["enum"] = [card["id"] for card in json.loads(client.get("/api/cards").body)]
            (folder / "openapi.json").write_text(json.dumps(schema))
            options = f"--checks not_a_server_error --max-examples {EXAMPLES} --seed 1 --report-har-path run.har"
            target = ["--url", server.url, "--header", f"Authorization: Bearer {keys.token}"]
            command = [program, "run", "openapi.json", *target, *options.split()]
            finished = subprocess.run(command, cwd=folder, stdout=sys.stderr, timeout=900)
        entries = json.loads((folder / "run.har").read_text())["log"]["entries"]
    seen = Counter((urlsplit(each["request"]["url"]).path, each["response"]["status"] // 100) for each in entries)
    rows = [[f"`{path}`", *(seen[path, kind] for kind in (2, 4, 5))] for path in sorted({path for path, _ in seen})]
    print_table(["Route", "2xx", "4xx", "5xx"], rows)
    sys.exit(finished.returncode)


if __name__ == "__main__":
    main(*sys.argv[1:])
