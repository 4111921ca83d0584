"""Named arrays as bytes, so that workers can exchange them through a database. Nothing is pickled."""

import io
from collections.abc import Mapping, Sequence

import numpy as np


def pack(arrays: Mapping[str, np.ndarray]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, np.ndarray]:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        return dict(arrays)


def pack_strings(lines: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(errors="replace"), dtype=np.uint8)


def unpack_strings(array: np.ndarray) -> list[str]:
    return array.tobytes().decode().split("\n")
