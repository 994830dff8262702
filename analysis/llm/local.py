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
MAX_NEW_TOKENS = 80
_BATCH, _BATCH_CHARACTERS = 16, 24_000  # The second bounds memory when the contexts are long.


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
        """Greedy, and several of like length at once: reading the weights is most of what a word costs."""
        tokenizer, model = self._load(progress)
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        ordered = sorted(questions, key=len)
        size = max(1, min(_BATCH, _BATCH_CHARACTERS // len(ordered[-1])))
        for start in range(0, len(ordered), size):
            batch = ordered[start : start + size]
            inputs = tokenizer.apply_chat_template(
                [[{"role": "user", "content": question}] for question in batch],
                add_generation_prompt=True,
                enable_thinking=False,  # A reasoning model would spend the whole reply on it.
                padding=True,
                return_tensors="pt",
            ).to(model.device)
            length = inputs["input_ids"].shape[1]
            if length + MAX_NEW_TOKENS > getattr(model.config, "max_position_embeddings", float("inf")):
                raise CoffeeError(f"A dialogue is too long for {self.name}: show it fewer context turns.")
            output = model.generate(
                **inputs,
                max_new_tokens=MAX_NEW_TOKENS,
                # A checkpoint brings settings of its own, and a penalty would count against the prompt's emotions.
                do_sample=False,
                num_beams=1,
                repetition_penalty=1.0,
                no_repeat_ngram_size=0,
                pad_token_id=tokenizer.pad_token_id,
                stopping_criteria=[lambda *_, **__: cancel.is_set()],
            )
            if cancel.is_set():
                return
            texts = tokenizer.batch_decode(output[:, length:], skip_special_tokens=True)
            yield from zip(batch, (Reply(text.strip()) for text in texts), strict=True)

    def _load(self, progress: Progress) -> tuple[Any, Any]:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        from coffee.devices import best_device, best_dtype

        folder, device = hub.locate(self.name, progress), best_device()
        unusable = f"{self.name} is not a chat model with safetensors weights: name one like {DEFAULT_LOCAL_MODEL}."
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder, padding_side="left", trust_remote_code=False)
            if not tokenizer.chat_template:
                raise CoffeeError(unusable)
            model = AutoModelForCausalLM.from_pretrained(
                folder, dtype=best_dtype(device), use_safetensors=True, trust_remote_code=False, use_kernels=False
            )
        except (OSError, ValueError) as error:
            raise CoffeeError(unusable) from error
        return tokenizer, model.to(device)
