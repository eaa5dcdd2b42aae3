"""Every benchmark, or those that are named, as Markdown tables."""

import sys
from importlib import import_module
from pathlib import Path

PARTS = (
    "app",
    "figures",
    "commands",
    "training",
    "exports",
    "tutor",
    "tutor_layers",
    "proofs",
    "graphs",
    "imports",
    "gpt2",
)

sys.path.insert(0, str(Path(__file__).parent.parent))
for part in sys.argv[1:] or PARTS:
    print(f"\n## {part.capitalize()}\n\n| What | Ours | Against | Ratio |\n|---|---|---|---|")
    for row in import_module(f"tests.benchmarks.{part}").measure():
        print("|", " | ".join(row), "|", flush=True)
