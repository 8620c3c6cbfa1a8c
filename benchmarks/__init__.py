"""Speed and memory targets. Run each as `python -m benchmarks.NAME`."""

import os
from pathlib import Path

# Benchmarks start the command in scratch folders, and run.py does not install the package.
os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parents[1])
