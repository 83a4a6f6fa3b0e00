"""The reviewer: a model that reads what an LLM agent wrote, and the writes that no rule decides."""
