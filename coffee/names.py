"""Names of the pipeline's default parts, for code that must not load them."""

SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
BUNDLED = "bundled"
"""The knowledge source that ships with the package."""
LEXICON = "lexicon"
"""The translator that ships with the package."""
