"""A zero-shot LLM beside our two systems (section 6.6): choose rows, plan, ask, save the run, compare."""
