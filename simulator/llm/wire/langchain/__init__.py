"""A user's own LangChain chat model, put where a server would be."""
