"""Planning a dataset, running its episodes, and picking up where a run stopped."""
