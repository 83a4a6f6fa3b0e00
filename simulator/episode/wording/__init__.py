"""The LLM forms of the user, the peer and the adversary, and the narrator.

Labels rest on what the scenario says, so a model only words it, and a wording that fails its check is not used.
"""
