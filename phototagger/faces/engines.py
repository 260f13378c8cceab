"""The engines by name. Each is imported only when it is used."""

from pathlib import Path

import numpy as np

from phototagger.faces.engine import Engine


def load_engine(name: str, models: Path) -> Engine:
    if name == "classic":
        from phototagger.faces.classic.engine import ClassicEngine

        return ClassicEngine()
    from phototagger.faces.neural import NeuralEngine

    return NeuralEngine(models)


def likeness(name: str, one: bytes, other: bytes) -> float:
    """The correlation of two samples: near 1 for two renderings of one shot of a face."""
    pair = np.frombuffer(one + other, "uint8" if name == "classic" else "float16").astype(np.float32).reshape(2, -1)
    return float(np.min(np.corrcoef(pair))) if pair.std(axis=1).all() else 0.0
