import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def coffee_home(tmp_path, monkeypatch):
    """Every test has an empty home of its own, and no data or key from the machine."""
    monkeypatch.setenv("COFFEE_HOME", str(tmp_path / "home"))
    for name in ("COFFEE_DATA", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def model():
    """The shipped model. Its pretrained parts are downloaded on first use."""
    import coffee

    return coffee.load()


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """A random one-layer BERT with a real vocabulary."""
    import torch
    from transformers import AutoTokenizer, BertConfig, BertModel

    from coffee.hub import locate
    from coffee.names import SENTENCE_ENCODER

    folder = tmp_path_factory.mktemp("backbone")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(**sizes)).save_pretrained(folder)
    AutoTokenizer.from_pretrained(locate(SENTENCE_ENCODER)).save_pretrained(folder)
    return str(folder)
