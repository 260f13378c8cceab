"""Measuring recognition on the user's own tags, or on a folder with a subfolder a person."""

import tempfile
from pathlib import Path

import numpy as np

from phototagger.common.errors import UserError
from phototagger.common.places import Places
from phototagger.library.control import Control
from phototagger.library.engines import choose_engine
from phototagger.library.folders import add_folder
from phototagger.library.indexing import index
from phototagger.library.library import Library
from phototagger.library.training_set import TrainingSet
from phototagger.recognition.evaluation import MethodResult, evaluate
from phototagger.recognition.evidence import Faces

__all__ = ["MethodResult", "evaluate_folder", "evaluate_tags"]


def evaluate_tags(library: Library, seed: int) -> list[MethodResult]:
    """Ignored faces are the strangers. Unnamed ones are left out, as they may be anyone."""
    engine = library.settings.read().engine_in_use or "neural"
    training = TrainingSet(library, engine, lambda: None)
    decisions = training.decisions()
    rows, faces = ~decisions.undecided, training.faces
    decided = Faces(faces.vectors[rows], faces.quality[rows], faces.photo[rows], faces.clip[rows], faces.taken[rows])
    return evaluate(decided, decisions.person[rows], engine, seed)


def evaluate_folder(library: Library, control: Control, folder: Path, seed: int) -> list[MethodResult]:
    """In a catalogue of its own. The face nearest each photo's centre is the subfolder's person."""
    choice = choose_engine(library, control)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library(library.options._replace(places=Places.of(Path(scratch)))) as own,
    ):
        add_folder(own, folder)
        index(own, control, choice)
        central: dict[Path, tuple[float, int]] = {}
        for face, path in own.faces.with_paths():
            if face.box and path.parent != folder.resolve():
                candidate = (float(np.hypot(*np.subtract(face.box.centre, 0.5))), face.id)
                central[path] = min(central.get(path, candidate), candidate)
        if not central:
            raise UserError(f"{folder} has no subfolders with faces in them.")
        own.tagging.name({face: path.relative_to(folder.resolve()).parts[0] for path, (_, face) in central.items()})
        return evaluate_tags(own, seed)
