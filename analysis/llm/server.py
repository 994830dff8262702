"""OpenAI, or any server that speaks Chat Completions. Holds the key, and lets it out only in the request's header."""

import os
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from threading import Event
from urllib.parse import urlsplit

from analysis.llm.replies import Reply
from coffee.errors import CoffeeError
from coffee.progress import Progress

OPENAI_ADDRESS = "https://api.openai.com/v1"
DEFAULT_MODEL = "gpt-4.1-mini"
# Local servers take placeholder keys such as "x", which are no secret and occur in ordinary words.
_SHORTEST_SECRET = 8


@dataclass(frozen=True, slots=True)
class Server:
    """Made directly, for an address and key typed into a page, it takes nothing from the environment."""

    name: str
    """The model, as the server calls it."""
    address: str
    key: str = field(default="", repr=False)
    concurrency: int = 4
    timeout: float = 120
    """Seconds for one reply, retries included."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.name.strip())
        object.__setattr__(self, "address", self.address.strip().rstrip("/"))
        object.__setattr__(self, "key", self.key.strip())
        # These messages quote nothing, since a key may have been pasted into any field.
        if not _is_plain_address(self.address):
            raise CoffeeError(
                "The server's address is not usable: write it like http://localhost:11434/v1, "
                "with no password, key or question mark in it."
            )
        if not self.name:
            raise CoffeeError(f"No model is named: give one that the server offers, such as {DEFAULT_MODEL}.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise CoffeeError("The key holds characters that no key has: copy it again.")
        if any(self.hide_key(text) != text for text in (self.name, self.address)):
            raise CoffeeError("The key is also in the model's name or the address: give it only as the key.")
        if self.address == OPENAI_ADDRESS and not self.key:
            raise CoffeeError("OpenAI needs a key: set OPENAI_API_KEY, or name a server of your own by its address.")
        if self.concurrency < 1 or self.timeout <= 0:
            raise CoffeeError("Nothing can be sent that way: give a concurrency and a timeout above zero.")

    @classmethod
    def from_environment(cls, name: str, command_line_address: str | None = None) -> "Server":
        """The only way to the environment's key. Never give it an address that was typed into a page."""
        return cls(name, command_line_address or environment_address(), os.environ.get("OPENAI_API_KEY", ""))

    @property
    def origin(self) -> str:
        return urlsplit(self.address).netloc

    @property
    def on_this_machine(self) -> bool:
        return urlsplit(self.address).hostname in ("localhost", "127.0.0.1", "::1")

    @property
    def identity(self) -> str:
        return f"{self.address} {self.name}"

    def notice(self) -> str:
        if self.on_this_machine:
            return f"The dialogues go to {self.address}, a server on this machine."
        return f"The dialogues leave this machine for {self.address}."

    def hide_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if len(self.key) >= _SHORTEST_SECRET else text

    def replies(
        self, questions: Sequence[str], progress: Progress, cancel: Event
    ) -> Generator[tuple[str, Reply], None, None]:
        from analysis.llm.client import request_all  # The SDK takes a second to import.

        return request_all(self, questions, cancel)


def environment_address() -> str:
    return os.environ.get("OPENAI_BASE_URL") or OPENAI_ADDRESS


def environment_has_key() -> bool:
    return bool(os.environ.get("OPENAI_API_KEY", "").strip())


def _is_plain_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
        reachable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and address.isprintable() and not set(address) & set("@?# ")
