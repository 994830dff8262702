"""A Marian checkpoint, such as Helsinki-NLP/opus-mt-hi-en, in place of the lexicon's English."""

from threading import Lock

from coffee.seq2seq import load_seq2seq


class MarianTranslator:
    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = load_seq2seq(name)
        self._lock = Lock()

    def translate(self, words: list[str]) -> list[str]:
        """The English for each Devanagari word, capped in length because these models ramble on a lone word."""
        answers: list[str] = []
        for start in range(0, len(words), 64):
            with self._lock:
                inputs = self._tokenizer(words[start : start + 64], return_tensors="pt", padding=True)
                outputs = self._model.generate(**inputs.to(self._model.device), max_length=8, num_beams=2)
                answers += self._tokenizer.batch_decode(outputs, skip_special_tokens=True)
        return [answer.lower().strip(" .!?") for answer in answers]
