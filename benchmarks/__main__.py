"""Runs the benchmarks named, or all of them, one after another: python -m benchmarks [NAME ...]"""

import subprocess
import sys

FAULTS = ["faults.kill", "faults.load", "faults.disk", "faults.limits", "faults.api"]
ALL = ["reveal", "pages", "board", "reading", "plan", "check", "data", *FAULTS]

failed = []
for name in sys.argv[1:] or ALL:
    print(f"\n## {name}\n", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
