import sys

from streamlit.runtime.scriptrunner.exec_code import modified_sys_path

from coffee.paths import SHIPPED_MODEL
from dashboard import launch
from dashboard.settings import Settings


def test_running_a_page_leaves_the_import_path_alone_for_background_jobs(monkeypatch):
    paths = []

    def run(app, config):
        paths.append(list(sys.path))
        with modified_sys_path(str(launch._APP)):
            paths.append(list(sys.path))

    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry != str(launch._HERE)])
    monkeypatch.setattr(launch, "SETTINGS", Settings())
    monkeypatch.setattr(launch, "_isolate", lambda: None)
    monkeypatch.setattr(launch.st.App, "run", run)
    launch.serve(files=[], model=SHIPPED_MODEL, port=None, browser=False, public=False, base_url=None)
    before, during = paths
    assert before == during
