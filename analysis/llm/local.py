"""A Hugging Face chat model that runs on this machine, with no key. Torch loads only when it is asked."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any, ClassVar

from analysis.llm.replies import Reply
from coffee import hub
from coffee.errors import CoffeeError
from coffee.progress import Progress

DEFAULT_LOCAL_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# Room to repeat the utterance before naming its emotion, as chat models like to.
MAX_NEW_TOKENS = 128


@dataclass(frozen=True, slots=True)
class LocalModel:
    name: str
    """A Hugging Face name, or a folder."""
    origin: ClassVar[str] = "local"

    @property
    def identity(self) -> str:
        return f"local {MAX_NEW_TOKENS} {self.name}"

    def notice(self) -> str:
        notice = "The dialogues stay on this machine."
        if size := hub.download_size(self.name):
            amount = f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"
            notice += f" The model is downloaded first: {amount}."
        return notice

    def replies(
        self, questions: Sequence[str], progress: Progress, cancel: Event
    ) -> Generator[tuple[str, Reply], None, None]:
        """Greedy and one at a time, so that a reply does not depend on what else is asked."""
        tokenizer, model = self._load(progress)
        for question in questions:
            inputs = tokenizer.apply_chat_template(
                [{"role": "user", "content": question}], add_generation_prompt=True, return_tensors="pt"
            ).to(model.device)
            length = inputs["input_ids"].shape[1]
            if length + MAX_NEW_TOKENS > getattr(model.config, "max_position_embeddings", float("inf")):
                raise CoffeeError(f"A dialogue is too long for {self.name}: show it fewer context turns.")
            output = model.generate(
                **inputs,
                max_new_tokens=MAX_NEW_TOKENS,
                do_sample=False,
                stopping_criteria=[lambda *_, **__: cancel.is_set()],
            )
            if cancel.is_set():
                return
            yield question, Reply(tokenizer.decode(output[0, length:], skip_special_tokens=True).strip())

    def _load(self, progress: Progress) -> tuple[Any, Any]:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        from coffee.devices import best_device, best_dtype

        folder, device = hub.locate(self.name, progress), best_device()
        unusable = f"{self.name} is not a chat model with safetensors weights: name one like {DEFAULT_LOCAL_MODEL}."
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            if not tokenizer.chat_template:
                raise CoffeeError(unusable)
            model = AutoModelForCausalLM.from_pretrained(
                folder, dtype=best_dtype(device), use_safetensors=True, trust_remote_code=False
            )
        except (OSError, ValueError) as error:
            raise CoffeeError(unusable) from error
        return tokenizer, model.to(device)
