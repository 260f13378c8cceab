"""Which engine a run uses."""

from pathlib import Path
from typing import NamedTuple

from phototagger.common.errors import UserError
from phototagger.faces import models
from phototagger.library.control import Control, Progress
from phototagger.library.library import Library


class EngineChoice(NamedTuple):
    name: str
    models: Path
    fallback: str | None = None  # one sentence, when `neural` was wanted and could not be had


def choose_engine(library: Library, control: Control) -> EngineChoice:
    """Downloads the models if they are wanted and are nowhere to be found."""
    options, choices = library.options, library.settings.read()
    own = options.places.models
    if (options.engine or choices.engine) == "classic":
        return EngineChoice("classic", own)
    given = [Path(folder) for folder in (options.models, choices.models) if folder]
    problems = []
    for folder in [*given, own]:
        if not (problem := models.problem_with(folder)):
            return EngineChoice("neural", folder)
        problems.append(problem)

    def downloading(done: int, total: int) -> None:
        control.checkpoint()
        control.report(Progress("download", done, total))

    try:
        models.download(own, downloading)
    except UserError as error:
        cause = "; ".join([*problems[: len(given)], str(error)])
        if options.engine:
            raise UserError(f"The neural engine's models are not available ({cause}).") from error
        return EngineChoice(
            "classic",
            own,
            f"The face models could not be downloaded ({cause}), so the less accurate classic engine is in use.",
        )
    return EngineChoice("neural", own)


def use_models_folder(library: Library, folder: Path) -> None:
    """Remembers the folder, or says what is wrong with it."""
    if problem := models.problem_with(folder):
        raise UserError(f"{problem}.")
    library.settings.change(models=str(folder.resolve()), engine=None)
