import logging
import threading
import time
import traceback

import pytest

from analysis.llm import client
from analysis.llm.asking import ask, plan
from analysis.llm.prompt import Prompt
from analysis.llm.runs import save_run
from analysis.llm.server import Server
from coffee.errors import CoffeeError
from tests.llm_server import Response, chat_server, completion, dead_address, error
from tests.tables import table_of

KEY = "sk-test-0123456789abcdef"
TABLE = table_of([f"line {n}" for n in range(6)], speaker="")
ALONE = Prompt("<Conv>", context=0)


@pytest.fixture
def server():
    with chat_server() as running:
        yield running


def planned(address, table=TABLE, prompt=ALONE, name="tiny", key=KEY, **settings):
    return plan(table, table, "corpus", Server(name, address, key, **settings), prompt)


def test_replies_land_on_their_own_rows_with_bounded_concurrency(server):
    labels = ["anger", "fear", "joy", "sadness", "disgust", "contempt"]
    together = threading.Barrier(3, timeout=10)

    def respond(request):
        together.wait()
        line = int(request.prompt[-1])
        time.sleep(0.01 * (6 - line))
        return labels[line]

    server.respond, seen = respond, []
    run = ask(planned(server.address, concurrency=3), lambda *report: seen.append((*report, threading.get_ident())))
    assert [(answer.turn, answer.label) for answer in run.answers] == list(enumerate(labels))
    assert server.most_at_once == 3
    assert seen == [("Asking tiny", done, 6, threading.get_ident()) for done in range(7)]
    assert {(r.path, r.key, r.body["model"]) for r in server.requests} == {("/v1/chat/completions", KEY, "tiny")}


def test_the_plan_counts_what_is_sent_and_a_repeat_is_free(server):
    table = table_of(["haan", "haan", "nahi"])
    first = planned(server.address, table)
    assert first.summary() == (
        "3 utterances, 0 already answered: 2 requests to tiny. "
        f"The dialogues go to {server.address}, a server on this machine."
    )
    assert not server.requests
    run = ask(first)
    assert planned(server.address, table).summary() == "3 utterances, 3 already answered: nothing will be sent."
    assert ask(first) == run
    assert (len(run.answers), len(server.requests)) == (3, 2)


def test_a_server_is_asked_to_store_nothing_unless_it_knows_no_such_thing(server):
    one = table_of(["haan"])
    server.respond = lambda request: error(400, 'Unknown name "store"') if "store" in request.body else "Joy"
    assert ask(planned(server.address, one)).answers[0].label == "joy"
    assert [request.body.get("store") for request in server.requests] == [False, None]
    server.respond = lambda request: error(400, "Could not restore the session")
    with pytest.raises(CoffeeError, match="rejected the request"):
        ask(planned(server.address, one, name="other"))
    assert len(server.requests) == 3


def test_the_cache_tells_models_servers_and_prompts_apart(server):
    ask(planned(server.address))
    assert planned(server.address, key="another-key").requests == 0
    assert planned(server.address, name="other").requests == 6
    assert planned(server.address + "/other").requests == 6
    assert planned(server.address, prompt=Prompt("<Conv>", context=1)).requests == 5


def test_a_spent_quota_stops_at_once_and_the_run_resumes(server):
    server.respond = lambda r: "Joy" if r.prompt < "line 2" else error(429, "Pay.", type="insufficient_quota")
    with pytest.raises(CoffeeError, match="quota"):
        ask(planned(server.address, concurrency=1))
    assert len(server.requests) == 3
    server.respond = lambda request: "Fear"
    assert [answer.label for answer in ask(planned(server.address)).answers] == ["joy"] * 2 + ["fear"] * 4
    assert len(server.requests) == 7


def test_cancel_does_not_wait_for_a_hanging_server(server):
    server.respond = lambda request: "Joy" if request.prompt == "line 0" else None
    cancel, start = threading.Event(), time.monotonic()
    run = ask(planned(server.address, concurrency=2), lambda task, done, total: done and cancel.set(), cancel)
    assert time.monotonic() - start < 30
    assert [answer.turn for answer in run.answers] == [0]
    assert len(server.requests) <= 2
    assert planned(server.address).requests == 5


def test_an_interruption_keeps_the_replies_and_sends_no_more(server):
    def interrupt(task, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ask(planned(server.address, concurrency=1), interrupt)
    assert (planned(server.address).cached, len(server.requests)) == (2, 2)


@pytest.mark.parametrize(
    ("response", "message", "tries"),
    [
        (error(401, f"Incorrect API key provided: {KEY}", code="invalid_api_key"), "rejected the key", 1),
        (error(403, KEY), "permissions", 1),
        (error(404, f"The model `tiny` does not exist for {KEY}", code="model_not_found"), "no model called tiny", 1),
        (error(404, 'model "tiny" not found, try pulling it first'), "no model called tiny", 1),
        (Response(404, b"404 page not found"), "no chat service", 1),
        (error(400, KEY, code="context_length_exceeded"), "fewer context turns", 1),
        (error(400, KEY, param="messages"), "rejected the request", 1),
        (error(429, KEY, code="insufficient_quota"), "quota", 1),
        (error(429, KEY, code="rate_limit_exceeded"), "wait a minute", 4),
        (error(503, KEY), "keeps failing", 4),
        (Response(200, f"<html>{KEY}".encode(), {"Content-Type": "text/html"}), "as a chat server", 1),
        (Response(200, f"{{{KEY}".encode()), "as a chat server", 1),
        (Response(200, {"choices": []}), "as a chat server", 1),
        (completion({"echo": KEY}), "as a chat server", 1),
    ],
)
def test_each_fault_has_a_plain_message_without_the_key(server, caplog, response, message, tries):
    caplog.set_level(logging.DEBUG)
    server.respond = lambda request: response
    with pytest.raises(CoffeeError, match=message) as raised:
        ask(planned(server.address, concurrency=1))
    assert len(server.requests) == tries
    assert KEY not in "".join(traceback.format_exception(raised.value)) + caplog.text
    assert planned(server.address).cached == 0


def test_a_dead_server_and_a_silent_one_are_told_apart(server, monkeypatch):
    monkeypatch.setattr(client, "RETRIES", 0)
    with dead_address() as address, pytest.raises(CoffeeError, match="Nothing answers"):
        ask(planned(address))
    server.respond = lambda request: None
    with pytest.raises(CoffeeError, match=r"no reply in 0\.2 seconds"):
        ask(planned(server.address, timeout=0.2))


def test_a_passing_fault_is_retried(server):
    server.respond = lambda request: error(429, "Slow down") if len(server.requests) < 3 else "Joy"
    assert [answer.label for answer in ask(planned(server.address, concurrency=1)).answers] == ["joy"] * 6


def test_parameters_that_a_reasoning_model_rejects_are_dropped_for_the_whole_run(server):
    def respond(request):
        rejected = [name for name in ("max_tokens", "temperature") if name in request.body]
        return error(400, "Unsupported.", param=rejected[0]) if rejected else "Joy"

    server.respond = respond
    assert [answer.label for answer in ask(planned(server.address, concurrency=1)).answers] == ["joy"] * 6
    assert len(server.requests) == 8


def test_a_cap_that_is_spent_on_reasoning_is_lifted(server):
    server.respond = lambda r: completion("<think>Hm", finish_reason="length") if "max_tokens" in r.body else "Fear"
    assert [answer.label for answer in ask(planned(server.address)).answers] == ["fear"] * 6


def test_replies_without_a_label_are_counted_by_kind(server):
    responses = [
        completion(None, refusal="No."),
        completion(None, finish_reason="content_filter"),
        error(400, "Filtered.", code="content_filter"),
        completion(None),
        "Joy or Surprise",
        "Hm \ud83d",
    ]
    server.respond = lambda request: responses[int(request.prompt[-1])]
    run = ask(planned(server.address))
    assert [answer.outcome for answer in run.answers] == ["refusal"] * 3 + ["empty", "several emotions", "no emotion"]
    assert {answer.label for answer in run.answers} == {None}
    assert ask(planned(server.address)) == run


def test_an_echoed_key_is_neither_stored_nor_shown(server, coffee_home):
    server.respond = lambda request: f"Joy, says {request.key}"
    asking = planned(server.address)
    run = save_run(ask(asking))
    stored = b"".join(path.read_bytes() for path in coffee_home.rglob("*") if path.is_file())
    assert b"Joy, says [key]" in stored
    assert KEY not in f"{stored} {asking!r} {asking.summary()} {run!r}"


def test_the_environments_credentials_never_reach_a_typed_address(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"authorization: Bearer {KEY}\napi-key: {KEY}")
    assert len(ask(planned(server.address, key="")).answers) == 6
    assert KEY not in repr(server.requests)


def test_the_environments_key_goes_to_its_address_or_the_command_lines(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "\n")
    monkeypatch.setenv("OPENAI_BASE_URL", server.address)
    with chat_server() as named:
        for llm, address in [
            (Server.from_environment("tiny"), server.address),
            (Server.from_environment("tiny", named.address), named.address),
        ]:
            assert llm.address == address
            ask(plan(TABLE, TABLE.head(1), "corpus", llm, ALONE))
    assert [request.key for request in server.requests + named.requests] == [KEY, KEY]


def test_a_redirect_is_not_followed(server):
    with chat_server() as elsewhere:
        server.respond = lambda request: Response(307, {}, {"Location": f"{elsewhere.address}/chat/completions"})
        with pytest.raises(CoffeeError, match="HTTP 307"):
            ask(planned(server.address))
    assert not elsewhere.requests


@pytest.mark.parametrize(
    "change",
    [
        {"address": KEY},
        {"address": "localhost:1/v1"},
        {"address": "http://127.0.0.1:port/v1"},
        {"address": f"http://me:{KEY}@127.0.0.1/v1", "key": ""},
        {"address": f"http://127.0.0.1/v1?key={KEY}", "key": ""},
        {"address": f"http://127.0.0.1/{KEY}/v1"},
        {"name": KEY},
        {"name": " "},
        {"key": f"{KEY}\n{KEY}"},
        {"concurrency": 0},
    ],
)
def test_bad_settings_are_refused_without_being_quoted(change):
    with pytest.raises(CoffeeError) as raised:
        Server(**{"name": "tiny", "address": "http://127.0.0.1/v1", "key": KEY} | change)
    assert KEY not in str(raised.value)


def test_the_default_service_is_not_tried_without_a_key(server, monkeypatch):
    monkeypatch.setattr("analysis.llm.server.OPENAI_ADDRESS", server.address)
    with pytest.raises(CoffeeError, match="OPENAI_API_KEY"):
        Server.from_environment("tiny")


def test_a_damaged_cache_says_what_to_do(server, coffee_home):
    ask(planned(server.address))
    next(coffee_home.rglob("*.sqlite")).write_text("not a database" * 100)
    with pytest.raises(CoffeeError, match="delete it"):
        planned(server.address)
