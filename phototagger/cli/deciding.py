"""Commands that make decisions."""

from argparse import Namespace
from datetime import date

from phototagger.cli.terminal import counted, person_named, print_rows, tell
from phototagger.common.errors import NameTakenError, UserError
from phototagger.library.library import Library
from phototagger.library.tables import tag_from_table


def tag(library: Library, arguments: Namespace) -> None:
    if arguments.table and arguments.face is None:
        tell(f"Named {counted(tag_from_table(library, arguments.table), 'face')}.")
    elif arguments.name is not None and not arguments.table:
        library.tagging.name({arguments.face: arguments.name})
    else:
        raise UserError("Give either a face and a name, or --from FILE.csv.")


def accept(library: Library, arguments: Namespace) -> None:
    library.tagging.accept(set(arguments.faces))


def reject(library: Library, arguments: Namespace) -> None:
    library.tagging.reject(set(arguments.faces))


def ignore(library: Library, arguments: Namespace) -> None:
    library.tagging.ignore(set(arguments.faces))


def untag(library: Library, arguments: Namespace) -> None:
    with library.transaction(durable=True):
        library.tagging.unignore(set(arguments.faces))
        library.tagging.unname(set(arguments.faces))


def undo(library: Library, _: Namespace) -> None:
    tell(f"Undone: {library.journal.undo()}.")


def redo(library: Library, _: Namespace) -> None:
    tell(f"Redone: {library.journal.redo()}.")


def people(library: Library, arguments: Namespace) -> None:
    if arguments.rename:
        try:
            library.organising.rename(person_named(library, arguments.rename[0]), arguments.rename[1])
        except NameTakenError as error:
            raise UserError(f"{error} Use --merge to make them one person.") from error
    elif arguments.merge:
        library.organising.merge(*(person_named(library, name) for name in arguments.merge))
    elif arguments.born:
        name, day = arguments.born
        try:
            birth = date.fromisoformat(day) if day else None
        except ValueError as error:
            raise UserError(f"“{day}” is not a date such as 2024-12-31.") from error
        library.organising.set_birth(person_named(library, name), birth)
    elif arguments.delete:
        library.organising.delete(person_named(library, arguments.delete))
    elif arguments.erase:
        library.erase.person(person_named(library, arguments.erase))
    else:
        rows = (
            {"name": p.name, "faces": p.faces, "suggestions": p.suggestions, "born": p.birth and p.birth.isoformat()}
            for p in library.people.all()
        )
        print_rows(rows, arguments.json)


def erase(library: Library, _: Namespace) -> None:
    library.erase.everything()
    tell("The catalogue and its backups are empty. Photos and sidecars were not touched.")
