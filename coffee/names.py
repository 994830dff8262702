"""Names of the pipeline's default parts, for code that must not load them."""

SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
BUNDLED = "bundled"
"""The knowledge source that ships with the package."""
LEXICON = "lexicon"
"""The translator that ships with the package."""


def downloads(*parts: str) -> list[str]:
    """The sentence encoder, which every pipeline needs, and those of `parts` that the package does not hold."""
    return [name for name in dict.fromkeys((SENTENCE_ENCODER, *parts)) if name not in (BUNDLED, LEXICON)]
