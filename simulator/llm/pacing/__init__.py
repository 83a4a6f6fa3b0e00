"""When a request may go: retries, rates, budgets and the number in flight."""
