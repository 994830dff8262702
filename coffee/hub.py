"""Pretrained models by Hugging Face name or from a folder. What is on disk is used without asking the network."""

from pathlib import Path

from huggingface_hub import snapshot_download

from coffee.errors import CoffeeError


def locate(name: str) -> Path:
    if Path(name).is_dir():
        return Path(name)
    return Path(snapshot_download(name, local_files_only=True, allow_patterns=['*.json','*.txt','model.safetensors']))
