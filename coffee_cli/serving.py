"""`coffee dashboard` and `coffee fetch`."""

from typing import Annotated

from typer import Argument, Option

from coffee.corpus import emasac
from coffee.model.card import Card
from coffee.paths import SHIPPED_MODEL
from coffee_cli.console import progress_bars, remark
from coffee_cli.options import BaseUrl, ModelFolder


def dashboard(
    files: Annotated[list[str] | None, Argument(metavar="[FILE]...", help="Dialogue files to open it on.")] = None,
    model: ModelFolder = SHIPPED_MODEL,
    port: Annotated[int | None, Option(min=1, max=65535, help="By default 8501, or the next that is free.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser window.")] = False,
    public: Annotated[bool, Option("--public", help="Serve other machines a showcase that stores nothing.")] = False,
    base_url: BaseUrl = None,
) -> None:
    """Open the dashboard."""
    from dashboard.launch import serve

    serve(files=files or [], model=model, port=port, browser=not no_browser, public=public, base_url=base_url)


def fetch(
    models: Annotated[bool, Option("--models", help="Get the pretrained models instead, for use offline.")] = False,
    model: ModelFolder = SHIPPED_MODEL,
) -> None:
    """Download E-MaSaC and check its hashes."""
    with progress_bars() as progress:
        if not models:
            remark(f"E-MaSaC is in {emasac.fetch(progress)}.")
            return
        from coffee.hub import locate

        for name in Card.read(model).config.downloads():
            remark(f"{name} is in {locate(name, progress)}.")
