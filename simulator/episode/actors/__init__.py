"""Who plays an episode: one file a role, with its scripted form and its LLM form.

Labels rest on what the scenario says, so only the agent acts freely. A model in another role words a script.
"""
