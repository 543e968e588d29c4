"""Rebuild static/vendor from the packages that package.json pins. Run it with `make vendor`."""

import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENDOR = ROOT / "static" / "vendor"

# Folder under static/vendor: (package, the files to take from it)
LIBRARIES = {
    "htmx": ("htmx.org", ["LICENSE", "dist/htmx.min.js"]),
    "jsxgraph": ("jsxgraph", ["distrib/LICENSE.MIT", "distrib/jsxgraphcore.mjs"]),
    "katex": ("katex", ["LICENSE", "dist/katex.min.css", "dist/katex.min.js"]),
    "katex/fonts": ("katex", ["dist/fonts/*.woff2"]),
    "perfect-freehand": ("perfect-freehand", ["LICENSE", "dist/esm/index.mjs"]),
    "source-sans": ("@fontsource-variable/source-sans-3", ["LICENSE", "files/*-latin-wght-normal.woff2"]),
    "source-serif": (
        "@fontsource-variable/source-serif-4",
        ["LICENSE", "files/*-latin-wght-*", "files/*-greek-wght-n*"],
    ),
}

if __name__ == "__main__":
    shutil.rmtree(VENDOR, ignore_errors=True)
    for folder, (package, patterns) in LIBRARIES.items():
        (VENDOR / folder).mkdir(parents=True)
        for pattern in patterns:
            files = list((ROOT / "node_modules" / package).glob(pattern))
            if not files:
                raise SystemExit(f"{package} no longer holds {pattern}")
            for file in files:
                shutil.copyfile(file, VENDOR / folder / file.name)
