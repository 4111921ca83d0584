"""Named arrays as bytes, so that workers can exchange them through a database. Nothing is pickled."""

from collections.abc import Mapping, Sequence
from math import prod

import numpy as np
import orjson


def pack(arrays: Mapping[str, np.ndarray]) -> bytes:
    """A line of JSON, and then the arrays' bytes. `np.savez` takes fifty times as long over small arrays."""
    header = orjson.dumps([[name, array.dtype.str, array.shape] for name, array in arrays.items()])
    return b"".join([header, b"\n", *(array.tobytes() for array in arrays.values())])


def unpack(data: bytes) -> dict[str, np.ndarray]:
    arrays, offset = {}, data.index(b"\n") + 1
    for name, dtype, shape in orjson.loads(data[:offset]):
        arrays[name] = np.frombuffer(data, dtype, prod(shape), offset).reshape(shape).copy()
        offset += arrays[name].nbytes
    return arrays


def pack_strings(lines: Sequence[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(errors="replace"), dtype=np.uint8)


def unpack_strings(array: np.ndarray) -> list[str]:
    return array.tobytes().decode().split("\n")
