"""The user, who makes the requests and meets the agent's questions with acts that the scenario allows."""
