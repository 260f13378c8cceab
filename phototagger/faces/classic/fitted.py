"""The arrays that packaging/fit_classic.py fitted on the ORL Database of Faces, AT&T Laboratories Cambridge."""

import functools
from importlib import resources

import numpy as np

from phototagger.common.arrays import Floats


@functools.cache
def arrays(name: str) -> list[Floats]:
    with (resources.files("phototagger_resources") / "classic" / f"{name}.npz").open("rb") as file:
        return [array.astype(np.float32) for array in np.load(file).values()]
