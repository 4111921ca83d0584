"""Sentence embeddings: all-MiniLM-L6-v2 (Reimers and Gurevych, 2019), quantized, on onnxruntime. English only."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recommenders.cache import cache_folder

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER = "tokenizer.json"
WEIGHTS = "onnx/model_quantized.onnx"
DIMENSIONS = 384
MAX_TOKENS = 96
MAX_THREADS = 4
# The weight of the query's words as a text uses them, against 1 for the whole text.
FOCUS = 0.6

Vectors = NDArray[np.float32]


class Embedder:
    """The model in a folder, loaded. One instance may serve several threads."""

    def __init__(self, folder: Path) -> None:
        # Imported here because they are slow to load, and the runtime reads its telemetry switch on import.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / WEIGHTS, options, providers=["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str], query: str = "") -> Vectors:
        """A unit vector for each text, which leans toward the sense that the query's words have in it.

        Texts go through one at a time: the model picks its quantization range from the whole input, so in a batch
        a text's vector would depend on its companions.
        """
        embed_one = partial(self._embed_one, focus=self._tokenizer.encode(query).ids[1:-1])
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as threads:
            return np.array(list(threads.map(embed_one, texts)), dtype=np.float32).reshape(-1, DIMENSIONS)

    def _embed_one(self, text: str, focus: list[int]) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, inputs)[0][0]
        return _unit(_unit(tokens.sum(axis=0)) + FOCUS * _unit(tokens[np.isin(ids[0], focus)].sum(axis=0)))


def _unit(vector: Vectors) -> Vectors:
    return vector / (np.linalg.norm(vector) or 1)


def model_folder() -> Path:
    return cache_folder("embeddings") / MODEL.split("/")[1]


def is_installed() -> bool:
    return all((model_folder() / name).is_file() for name in (TOKENIZER, WEIGHTS))


def fetch_model() -> bool:
    """Download the model (23 MB) unless it is there already. False if it cannot be had."""
    if is_installed():
        return True
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # With no network this fails at once, where a download would go on trying for half a minute.
        get_hf_file_metadata(hf_hub_url(MODEL, WEIGHTS, revision=REVISION), token=False)
        for name in (TOKENIZER, WEIGHTS):
            hf_hub_download(MODEL, name, revision=REVISION, local_dir=model_folder(), token=False)
    except Exception:  # The hub's client raises its own, its HTTP library's and the system's errors alike.
        return False
    return True


def load_embedder(*, fetch: bool = True) -> Embedder | None:
    """The process's one embedder, or None if the model is not here and cannot, or may not, be fetched."""
    return _load(model_folder()) if (fetch_model() if fetch else is_installed()) else None


_load = cache(Embedder)
