"""A public set as one user's library, and the baseline that the product is measured beside."""

import argparse
from pathlib import Path

import numpy as np

from phototagger.recognition.evidence import NOBODY
from phototagger.recognition.ranking import unit
from tests.benchmarks.datasets import described
from tests.recognition.libraries import as_faces

BASELINE_GATE = 0.49  # digiKam's


def parser_for(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a folder with lfw, fiw, fgnet and yaleb, a subfolder a person")
    parser.add_argument("--cache", type=Path, default=Path(".cache/descriptors"))
    parser.add_argument("--seed", type=int, default=0)
    return parser


def library(arguments, set_name, engine):
    """The faces, and each one's person from 1; NOBODY for a bystander, whom the set does not name."""
    found = described(arguments.data, set_name, engine, arguments.cache)
    photo, person = (np.unique(found[column], return_inverse=True)[1] for column in ("photo", "person"))
    faces = as_faces(found["vectors"], quality=found["quality"], photo=photo)
    return faces, np.where(found["central"], person + 1, NOBODY)


def draw_friends(person, count, least_faces, random):
    people, sizes = np.unique(person[person > 0], return_counts=True)
    return random.permutation(people[sizes >= least_faces])[:count]


def nearest_tag(faces, tags, rejections=()):
    """The baseline: for every row the name and cosine of the nearest tagged face whose name was not rejected."""
    vectors, known = unit(faces.vectors), np.flatnonzero(tags > 0)
    cosines = vectors @ vectors[known].T
    for row, name in rejections:
        cosines[row, tags[known] == name] = -1
    return tags[known[cosines.argmax(axis=1)]], cosines.max(axis=1)
