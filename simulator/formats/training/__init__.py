"""Records as chat examples for training a judge or an agent."""
