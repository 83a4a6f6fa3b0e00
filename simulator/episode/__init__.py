"""One run of the actors in one world, as a LangGraph graph."""
