"""Where the product keeps things."""

import os
from pathlib import Path

import platformdirs

ASSETS = Path(__file__).parent / "assets"
SHIPPED_MODEL = ASSETS / "model"


def home() -> Path:
    """The folder for everything that the product writes, except Hugging Face's own downloads."""
    return Path(os.environ.get("COFFEE_HOME") or platformdirs.user_data_dir("coffee-erc")).expanduser()
