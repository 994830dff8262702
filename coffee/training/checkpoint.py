"""An unfinished run, as one safetensors file that is replaced atomically."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

Groups = dict[str, dict[str, Tensor]]


def write_checkpoint(path: Path, groups: Groups, facts: dict[str, Any]) -> None:
    tensors = {
        f"{group}/{name}": t.detach().cpu().contiguous() for group, ts in groups.items() for name, t in ts.items()
    }
    draft = path.with_suffix(".draft")
    save_file(tensors, draft, metadata={"facts": json.dumps(facts)})
    draft.replace(path)


def read_checkpoint(path: Path) -> tuple[Groups, dict[str, Any]]:
    groups: Groups = {}
    with safe_open(path, "pt") as file:
        for key in file.keys():  # noqa: SIM118 (it is not a dict)
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        return groups, json.loads(file.metadata()["facts"])


def optimiser_groups(optimiser: torch.optim.Optimizer) -> Groups:
    return {f"optimiser {number}": state for number, state in optimiser.state_dict()["state"].items()}


def restore_optimiser(optimiser: torch.optim.Optimizer, groups: Groups) -> None:
    state = {int(name.split()[1]): group for name, group in groups.items() if name.startswith("optimiser ")}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
