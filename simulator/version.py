from importlib.metadata import PackageNotFoundError, version

FORMAT_VERSION = 2
"""Of the store, records.jsonl and manifest.json."""

try:
    VERSION = version("agent-safety-simulator")
except PackageNotFoundError:
    VERSION = "uninstalled"
