"""The wheel holds everything, and runs away from the checkout."""

import os
import subprocess
import sys
import zipfile

from app.paths import ROOT

SERVE_ONE_PAGE = """
from pathlib import Path
from fastapi.testclient import TestClient
from app.paths import ROOT
from app.settings import Settings
from app.web.application import create_app

client = TestClient(create_app(Settings(Path("data"))), base_url="http://127.0.0.1")
cards = [card for card in client.get("/api/cards").json() if card["deck"] == "generalization"]
print(ROOT.parent.name, len(cards), "katex-html" in client.get("/cards/ridge-svd").text)
"""


def test_the_wheel_holds_every_asset_and_serves_from_another_folder(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        packed = set(wheel.namelist())
    assets = [file for folder in ("templates", "static", "cards", "migrations") for file in (ROOT / folder).rglob("*")]
    kept = [file for file in assets if file.is_file() and "__pycache__" not in file.parts]
    assert {f"app/{file.relative_to(ROOT).as_posix()}" for file in kept} <= packed

    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    printed = subprocess.check_output([sys.executable, "-c", SERVE_ONE_PAGE], cwd=tmp_path, env=environment, text=True)
    assert printed.split() == ["installed", "19", "True"]
