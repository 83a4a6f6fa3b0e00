"""Writing to a workspace's datasets."""
