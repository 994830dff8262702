"""`coffee train`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from coffee.corpus import is_named
from coffee.errors import CoffeeError
from coffee.names import BUNDLED, LEXICON
from coffee.training.recipes import CONTROLS, RECIPES
from coffee_cli.console import progress_bars, remark
from coffee_cli.options import Affect, Columns, ConceptNet, Knowledge, Sheet, Translator, read_corpus


def train(
    files: Annotated[
        list[str],
        Argument(metavar="TRAIN...", help="Labelled files. `written` adds the bundled model-written dialogues."),
    ],
    val: Annotated[str, Option(metavar="FILE", help="The labelled file on which the best epoch is chosen.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the model.")],
    recipe: Annotated[str, Option(metavar="NAME", help=f"One of {', '.join(RECIPES)}.")] = "default",
    backbone: Annotated[str | None, Option(metavar="NAME", help="A BERT-family model, for the recipe's.")] = None,
    epochs: Annotated[int | None, Option(min=1, help="In place of the recipe's number.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    controls: Annotated[bool, Option("--controls", help="Also train the shuffled and topics-only heads.")] = False,
    batch: Annotated[int | None, Option(min=1, help="Turns in a step, in place of the recipe's number.")] = None,
    teacher: Annotated[list[Path] | None, Option(metavar="DIR", help="A model to learn from too. Repeatable.")] = None,
    conceptnet: ConceptNet = None,
    affect: Affect = None,
    knowledge: Knowledge = BUNDLED,
    translator: Translator = LEXICON,
    sheet: Sheet = None,
    columns: Columns = None,
) -> None:
    """Train a model. If it is stopped, the same command resumes it."""
    if recipe not in RECIPES:
        raise CoffeeError(f"There is no recipe {recipe!r}: choose one of {', '.join(RECIPES)}.")
    if (conceptnet or affect) and recipe != "ket":
        raise CoffeeError("Only KET reads --conceptnet and --affect: add --recipe ket, or leave them out.")
    *corpora, validation = (
        read_corpus(file, *((None, None) if is_named(file) else (sheet, columns)), labels=None)
        for file in (*files, val)
    )
    chosen = RECIPES[recipe]
    model = replace(
        chosen.model,
        backbone=_lasting(backbone or chosen.model.backbone),
        knowledge=knowledge if knowledge == BUNDLED else _lasting(knowledge),
        translator=translator if translator == LEXICON else _lasting(translator),
        heads=tuple(dict.fromkeys(chosen.model.heads + CONTROLS * controls)),
    )
    from coffee.training.train import Materials
    from coffee.training.train import train as run

    with progress_bars() as progress:
        chosen = replace(chosen, model=model, seed=seed, epochs=epochs or chosen.epochs, batch=batch or chosen.batch)
        materials = Materials(teachers=tuple(teacher or ()), conceptnet=conceptnet, affect=affect)
        card = run(corpora, validation, out, chosen, progress, remark, materials)
    remark(f"Epoch {card.training['epoch']} is saved. Use it with --model {out}.")


def _lasting(name: str) -> str:
    """A folder is recorded by its full path, so that the model loads from anywhere."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name
