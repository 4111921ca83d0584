"""Times every feature through its commands, pages and API, with YAKE and Potato in the same run.

    python -m benchmarks.speed [PART...] [--home FOLDER] [--only TRIAL...]

The parts are yake, potato, demo, thesis and tenfold; all of them by default. Each peer gets a venv in the cache.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.installing import own_installation
from benchmarks.speed import commands, console, pages, search
from benchmarks.speed.bench import SIZES, Bench
from benchmarks.speed.peers import PEERS
from tests.programs import Installation

# In the order of a study: each needs what those before it leave. The last group runs with `serve` up.
TRIALS = {
    "files": commands.without_database,
    "import": commands.importing,
    "generate": commands.generating,
    "export": commands.exporting,
    "evaluate": commands.evaluating,
    "index": commands.indexing,
    "learn": commands.learning,
    "reimport": commands.importing_again,
    "backup": commands.backing_up,
    "restore": commands.restoring,
    "invite": commands.inviting,
    "add": commands.adding_ten,
    "enrich": commands.enriching,
    "pages": pages.measure,
    "search": search.measure,
    "load": console.saving_under_load,
    "upload": console.uploading,
}


def run_part(part: str, home: Path | None, trials: list[str]) -> None:
    if part in PEERS:
        with Installation.temporary() as perito:
            return PEERS[part](perito)
    print(f"\n## {part.capitalize()}: {SIZES[part]:,} researchers\n\n| Work | Seconds | MB |\n|---|---|---|")
    with own_installation(home and home / part) as perito:
        bench = Bench(perito, part)
        for name in filter(trials.__contains__, TRIALS):
            TRIALS[name](bench)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", default=[*PEERS, *SIZES])
    parser.add_argument("--home", type=Path, help="keep the studies in this folder, so that a later run can go on")
    parser.add_argument("--only", nargs="+", choices=TRIALS, default=list(TRIALS), metavar="TRIAL", help="%(choices)s")
    options = parser.parse_args()
    if len(options.parts) == 1:
        run_part(options.parts[0], options.home, options.only)
    else:  # A process can join only one data folder.
        shared = [*(["--home", options.home] if options.home else []), "--only", *options.only]
        for each in options.parts:
            subprocess.run([sys.executable, "-m", "benchmarks.speed", each, *shared], check=True)
