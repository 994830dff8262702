import http.client
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from playwright.sync_api import expect

from analysis import notes
from analysis.filter import Filter

SECRET_FILE = (
    "speaker,text,emotion,village\n"
    "Zubeida,Mujhe darr lag raha hai,fear,Rampur\n"
    "Zubeida,Kya mast khabar hai,joy,Sitapur\n"
    "Yusuf,Chalo ghar chalte hain,neutral,Rampur\n"
)


def test_a_copied_url_holds_no_text_and_gives_the_same_view_after_a_restart(serve, visit, tmp_path):
    (tmp_path / "interviews.csv").write_text(SECRET_FILE)
    (tmp_path / "unlabelled.txt").write_text("Anu: Result aa gaya!")
    server = serve("unlabelled.txt", "interviews.csv")
    tab = visit(server, "confusions")
    expect(tab.main).to_contain_text("needs gold labels")
    tab.choose("choose-corpus", "interviews.csv").choose("filter-speaker", "Zubeida")
    tab.sidebar.get_by_role("button", name="More").click()
    tab.choose("filter-user-village", "Rampur")
    tab.page.keyboard.press("Escape")
    tab.go("Live").go("Confusions")
    expect(tab.sidebar).to_contain_text("1 of 3 utterances")
    url = tab.page.url
    assert not any(text in url.lower() for text in ("zubeida", "rampur", "village", "interviews"))

    tab.page.close()
    server.restart()
    again = visit(server, url)
    expect(again.sidebar).to_contain_text("1 of 3 utterances")
    expect(again.cards).to_contain_text(["Mujhe darr lag raha hai"])

    again.sidebar.get_by_role("button", name="More").click()
    again.choose("filter-user-village", "Sitapur").page.mouse.click(1000, 75)
    again.sidebar.get_by_role("button", name="Clear", exact=True).click()
    again.settle().page.get_by_role("tab", name="Fixed").click()
    assert "filter" not in again.settle().query, "a control in the closed popover brought its value back"


def test_a_slice_is_saved_opened_and_deleted(serve, visit):
    tab = visit(serve(), "confusions").choose("filter-gold", "fear")
    saved = tab.sidebar.get_by_role("button", name="Saved")
    saved.click()
    tab.page.get_by_placeholder("Name").fill("frights")
    tab.page.get_by_role("button", name="Save slice").click()
    expect(tab.page.get_by_role("button", name="frights")).to_be_visible()
    assert notes.saved_slices() == {"frights": Filter(gold=("fear",))}
    tab.page.keyboard.press("Escape")
    tab.sidebar.get_by_role("button", name="Clear", exact=True).click()
    assert "filter" not in tab.settle().query
    saved.click()
    tab.page.get_by_role("button", name="frights").click()
    expect(tab.widget("filter-gold")).to_contain_text("fear")
    tab.page.get_by_role("button", name="Delete").click()
    expect(tab.page.get_by_role("button", name="frights")).to_have_count(0)
    assert notes.saved_slices() == {}


@pytest.fixture
def proxy():
    """Stands between the server and the internet, and records what it is asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            recorder.asked.append(self.path)
            self.send_error(404)

        do_CONNECT = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as recorder:
        recorder.asked = []
        threading.Thread(target=recorder.serve_forever, args=(0.01,), daemon=True).start()
        yield recorder
        recorder.shutdown()


def test_the_users_own_streamlit_settings_open_nothing_up(serve, proxy, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text('[server]\nenableCORS = false\nbaseUrlPath = "elsewhere"\n')
    proxies = dict.fromkeys(["http_proxy", "https_proxy"], f"http://127.0.0.1:{proxy.server_port}")
    server = serve(env={"STREAMLIT_SERVER_ALLOWED_HOSTS": "*", "STREAMLIT_SERVER_ENABLE_CORS": "false", **proxies})

    def handshake(**headers):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        connection.request("GET", "/_stcore/stream", headers=upgrade | {"Sec-WebSocket-Key": "A" * 22 + "=="} | headers)
        return connection.getresponse().status

    assert handshake() == 101
    assert handshake(Host="elsewhere.test") == 403
    assert handshake(Origin="http://elsewhere.test") == 403
    assert proxy.asked == []
