"""The `evaluate` command: a table of the methods, and their precision-recall plot."""

from argparse import Namespace
from pathlib import Path

from phototagger.cli.terminal import ProgressBar, print_rows, tell
from phototagger.cli.working import use_engine_asked_for
from phototagger.library.evaluating import MethodResult, evaluate_folder, evaluate_tags
from phototagger.library.library import Library

_FIELDS = ("name", "recall_at_95", "accuracy", "train_seconds", "classify_seconds_per_face")


def evaluate(library: Library, arguments: Namespace) -> None:
    if arguments.folder:
        with ProgressBar() as bar:
            results = evaluate_folder(library, bar, arguments.folder, arguments.seed)
    else:
        use_engine_asked_for(library)
        results = evaluate_tags(library, arguments.seed)
    if arguments.json:
        print_rows(({field: getattr(result, field) for field in _FIELDS} for result in results), True)
    else:
        print(f"{'Method':22}{'Recall at 95%':>15}{'Accuracy':>10}{'Training':>11}{'Each face':>12}")
        for r in results:
            times = f"{r.train_seconds:9.2f} s{r.classify_seconds_per_face * 1000:9.3f} ms"
            print(f"{r.name:22}{r.recall_at_95:15.1%}{r.accuracy:10.1%}{times}")
    plot = arguments.plot or library.options.places.data / "precision-recall.png"
    _plot(results, plot)
    tell(f"The precision-recall plot is {plot}.")


def _plot(results: list[MethodResult], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4.4), dpi=150, layout="constrained")
    axes = figure.subplots()
    for result in results:
        axes.plot(100 * result.recall, 100 * result.precision, label=result.name)
    axes.axhline(95, color="grey", linestyle=":")
    axes.set(xlabel="Recall (%)", ylabel="Precision (%)", xlim=(0, 101), ylim=(50, 101))
    axes.legend(loc="lower left")
    figure.savefig(path)
