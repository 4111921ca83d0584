"""Perito beside YAKE and Potato. Each gets a venv in the cache."""

import gzip
import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.profile_sets import DATA
from benchmarks.stopwatch import stopwatch
from recommenders.cache import cache_folder
from tests.programs import Installation

YAKE = """
import json, sys, time, yake
texts, extractor = json.load(sys.stdin), yake.KeywordExtractor(lan="en", n=3, top=50)
start = time.process_time()
for text in texts:
    extractor.extract_keywords(text)
print(time.process_time() - start)
"""


def peer(package: str, program: str) -> Path:
    venv = cache_folder("peers") / package
    if not (venv / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", package], check=True)
        (venv / "installed").touch()
    return venv / "bin" / program


def against_yake(perito: Installation) -> None:
    """YAKE reads each researcher's text as one document, and is credited with both cores and no start-up."""
    yake, file = peer("yake", "python"), DATA / "profiles/apella.jsonl.gz"
    with gzip.open(file) as lines:
        careers = [json.loads(line)["publications"] for line in lines]
    texts = [". ".join(f"{paper['title']}. {paper.get('abstract') or ''}" for paper in papers) for papers in careers]
    print("\n## YAKE\n\n| Work | Seconds | MB |\n|---|---|---|")
    times = []
    for turn in range(3):
        perito.run("import", slug := f"apella-{turn}", file)
        with stopwatch("`generate` on apella") as reading:
            perito.run("generate", slug)
        times.append(reading.seconds)
    seconds = float(
        subprocess.run([yake, "-c", YAKE], input=json.dumps(texts), text=True, stdout=subprocess.PIPE).stdout
    )
    print(f"\nYAKE: {sum(len(text.split()) for text in texts):,} words in {seconds:.1f} CPU-seconds.")
    print(f"Perito: {seconds / 2 / median(times):.1f} times YAKE on two cores.")


def against_potato(perito: Installation) -> None:
    """The search index is built first, so that no worker competes with either side."""
    potato = peer("potato-annotation", "potato")
    perito.run("import", "vis", DATA / "profiles/vis.jsonl.gz")
    perito.run("generate", "vis")
    perito.python("from search.index.sweeping import update_index; update_index(Study.objects.get())")
    perito.serve()
    (links := perito.home / "links.csv").write_text(perito.run("export", "vis", "links"))
    subprocess.run([sys.executable, DATA.parent / "bin" / "bench_saves.py", links, potato], check=True)


PEERS = {"yake": against_yake, "potato": against_potato}
