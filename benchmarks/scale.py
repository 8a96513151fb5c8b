"""How time and memory grow from 100,000 to 1,000,000 rows of 50 columns.

    python benchmarks/scale.py

Memory is the peak over the command and its workers together, shared pages counted once.
"""

import tempfile
from pathlib import Path

from measuring import measure, write_cohort

COMMANDS = {
    "check": "check study.yaml",
    "evaluate": "evaluate risks.csv --outcome event --risk risk --out evaluated",
    "run": "run study.yaml --out run",
}


def main():
    found = {name: [] for name in COMMANDS}
    for rows in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            write_cohort(Path(folder), rows, 50)
            for name, command in COMMANDS.items():
                found[name].append(measure(["-m", "foldproof", *command.split()], Path(folder)))
    print("| Command | 100,000 rows | 1,000,000 rows | Growth | Peak memory |\n" + "|---" * 5 + "|")
    for name, ((small, _), (large, memory)) in found.items():
        print(
            f"| `{name}` | {small:.1f} s | {large:.1f} s | {large / small:.1f}× | {memory:.1f} GB |"
        )


if __name__ == "__main__":
    main()
