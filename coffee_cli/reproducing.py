"""`coffee reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import coffee
from coffee.errors import CoffeeError
from coffee.reproduction.experiments import select
from coffee.reproduction.record import read_records, record_path
from coffee_cli.console import progress_bars, remark
from coffee_cli.options import Affect, ConceptNet


def reproduce(
    systems: Annotated[
        list[str] | None, Argument(metavar="[SYSTEM]...", help="Names from `coffee results`. By default, all.")
    ] = None,
    seeds: Annotated[int | None, Option(min=1, help="For every system. By default RoBERTa has 3, the rest 1.")] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", file_okay=False, help="For the results, in place of COFFEE's own folder.")
    ] = None,
    conceptnet: ConceptNet = None,
    affect: Affect = None,
) -> None:
    """Run the paper's experiments on E-MaSaC, cheapest first. The same command skips or resumes what it began."""
    from analysis.results import own_runs, summarise

    folder = out or own_runs()
    runs = [(e, seed) for e in select(systems or []) for seed in range(seeds or e.seeds)]
    left = [(e, seed) for e, seed in runs if not record_path(folder, e.name, seed).exists()]
    parts = [coffee.read(f"emasac:{split}") for split in ("train", "val", "test")]
    remark(f"{len(runs) - len(left)} of {len(runs)} runs are finished already.")

    from coffee.reproduction.running import Splits, run
    from coffee.training.loop import team
    from coffee.training.train import Materials

    splits, materials, failed = Splits(*parts), Materials(conceptnet=conceptnet, affect=affect), {}
    for experiment, seed in left:
        remark(f"Running {experiment.name}, seed {seed}.")
        try:
            with progress_bars() as progress:
                run(experiment, seed, splits, materials, folder, progress, remark)
        except CoffeeError as error:  # One backbone that cannot be had must not cost a night's other runs.
            failed[experiment.name] = error
            remark(f"{experiment.name} was not measured. {error}")
        else:
            if team().is_main_process:
                summarise(folder, splits.test)
    if team().is_main_process and read_records(folder):
        summarise(folder, splits.test)
        remark(f"See the results with `coffee results --from {folder}`.")
    if failed:
        raise CoffeeError(f"{', '.join(failed)} could not be measured. {next(iter(failed.values()))}")
