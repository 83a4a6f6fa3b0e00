"""A user's own LangGraph agent, or any Runnable over messages, as the agent under test."""

from simulator.adapters.langgraph.factory import AgentFactory, OwnAgent

__all__ = ["AgentFactory", "OwnAgent"]
