"""Benchmarks. `docs/performance.md` has their methods and their current figures."""

import os
from pathlib import Path

CASES = Path(os.environ.get("CASES", "../shared/cases"))
