"""Requests through the OpenAI SDK, a few at a time, and what each fault means.

Servers echo keys, whole or half masked, so no message here quotes a server and no error is chained to the SDK's.
"""

import asyncio
import re
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from threading import Event
from typing import TYPE_CHECKING, Any

import openai
from anyio.from_thread import start_blocking_portal

from analysis.llm.replies import Reply, without_reasoning
from coffee.errors import CoffeeError

if TYPE_CHECKING:
    from analysis.llm.server import Server

RETRIES = 3
PARAMETERS = {"temperature": 0, "max_tokens": 512, "store": False}
"""Without `store`, OpenAI keeps each request for later reading if the key's project logs by default."""
_FILTERED = ("content_filter", "content_policy_violation", "invalid_prompt")


def request_all(server: "Server", questions: Sequence[str], cancel: Event) -> Generator[tuple[str, Reply], None, None]:
    """Each question with its reply, as they arrive. Cancelling, closing or a fault drops the requests under way."""
    waiting = iter(questions)
    under_way: dict[Future[Reply], str] = {}
    parameters = dict(PARAMETERS)  # Shared, so that what the model rejects once is not sent again.
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(_connect(server)) as client:
        try:
            while not cancel.is_set():
                for question in islice(waiting, server.concurrency - len(under_way)):
                    under_way[portal.start_task_soon(_request, server, client, question, parameters)] = question
                if not under_way:
                    return
                done = wait(under_way, timeout=0.1, return_when=FIRST_COMPLETED).done
                # Replies that are paid for come out before a fault ends the run.
                for future in sorted(done, key=lambda future: future.exception() is not None):
                    yield under_way.pop(future), future.result()
        finally:
            for future in under_way:
                future.cancel()


def _connect(server: "Server") -> openai.AsyncOpenAI:
    # Text goes only where the plan said: no redirect is followed, and no proxy stands before a local server.
    transport = openai.DefaultAsyncHttpxClient(
        follow_redirects=False, trust_env=not server.on_this_machine, event_hooks={"response": [_stop_on_spent_quota]}
    )
    return openai.AsyncOpenAI(
        api_key=server.key or "none", base_url=server.address, max_retries=RETRIES, http_client=transport
    )


async def _stop_on_spent_quota(response: Any) -> None:
    """The SDK retries every 429, but this one will not pass."""
    if response.status_code == 429 and b"insufficient_quota" in await response.aread():
        response.headers["x-should-retry"] = "false"


async def _request(server: "Server", client: openai.AsyncOpenAI, question: str, parameters: dict[str, Any]) -> Reply:
    try:
        async with asyncio.timeout(server.timeout):
            reply = await _negotiate(client, server.name, question, parameters)
        return Reply(server.hide_key(reply.text), reply.refused)
    except openai.APIStatusError as error:
        if error.code in _FILTERED:
            return Reply("", refused=True)
        message = _explain(server, error)
    except TimeoutError:
        message = f"{server.origin} gave no reply in {server.timeout:g} seconds: run again to resume, or try later."
    except openai.APIConnectionError:
        message = f"Nothing answers at {server.address}: check the address, the network and that the server is running."
    except (ValueError, openai.APIError):
        message = f"{server.address} did not answer as a chat server does: check the address, which often ends in /v1."
    raise CoffeeError(message)


async def _negotiate(client: openai.AsyncOpenAI, model: str, question: str, parameters: dict[str, Any]) -> Reply:
    """Ask, doing without any parameter that a reasoning model rejects or that leaves it no room to answer."""
    # The SDK adds headers from the environment, credentials among them, whatever the address.
    headers: dict[str, Any] = dict.fromkeys(client.default_headers, openai.omit)
    headers |= {"Authorization": f"Bearer {client.api_key}", "Content-Type": "application/json"}
    while True:
        sent = dict(parameters)
        try:
            completion = await client.chat.completions.create(
                model=model, messages=[{"role": "user", "content": question}], extra_headers=headers, **sent
            )
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            unwanted = [name for name in sent if re.search(rf"\b{name}\b", error.param or str(error.body))]
            if not unwanted:
                raise
        else:
            reply, cut = _reply_in(completion)
            if not (cut and "max_tokens" in sent and not without_reasoning(reply.text)):
                return reply
            unwanted = ["max_tokens"]
        for name in unwanted:
            parameters.pop(name, None)


def _reply_in(completion: Any) -> tuple[Reply, bool]:
    """The reply, and whether the token limit cut it. The SDK passes on whatever came, unchecked."""
    try:
        choice = completion.choices[0]
        text = (choice.message.refusal or choice.message.content or "").strip()
        text = text.encode(errors="replace").decode()  # A cut reply can end in half an emoji, which cannot be stored.
        refused = bool(choice.message.refusal) or choice.finish_reason == "content_filter"
    except (AttributeError, LookupError, TypeError) as error:
        raise ValueError("not a chat completion") from error
    return Reply(text, refused), choice.finish_reason == "length"


def _explain(server: "Server", error: openai.APIStatusError) -> str:
    status, said, where = error.status_code, str(error.body).lower(), server.origin
    if status == 401:
        return f"{where} {'rejected the key' if server.key else 'needs a key'}: give a valid key for that server."
    if status == 402 or "insufficient_quota" in said:
        return f"The key's quota at {where} is spent: add credit or use another key, then run again to resume."
    if status == 429:
        return f"{where} is limiting how fast it may be asked: wait a minute, then run again to resume."
    if re.search(r"context[ _](length|size|window)", said):
        return f"A dialogue is too long for {server.name}: show it fewer context turns."
    if "model" in said and re.search(r"not[ _]found|not exist|unknown model|invalid model|deprecated", said):
        return f"{where} has no model called {server.name} for you: name one that it offers."
    if status == 403:
        return f"{where} does not let this key use {server.name}: check the key's permissions, or name another model."
    if status in (404, 405) or status < 400:
        return f"There is no chat service at {server.address} (HTTP {status}): check the address, often ending in /v1."
    if status >= 500:
        return f"{where} keeps failing (HTTP {status}): run again later to resume."
    return f"{where} rejected the request (HTTP {status}): check that {server.name} is a chat model that it offers."
