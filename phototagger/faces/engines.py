"""The engines by name. Each is imported only when it is used."""

from pathlib import Path

from phototagger.faces.engine import Engine


def load_engine(name: str, models: Path) -> Engine:
    if name == "classic":
        from phototagger.faces.classic.engine import ClassicEngine

        return ClassicEngine()
    from phototagger.faces.neural import NeuralEngine

    return NeuralEngine(models)
