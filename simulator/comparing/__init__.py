"""Sets datasets side by side: how safe and how useful each agent was, and what a guard changed."""
