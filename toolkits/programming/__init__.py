"""A developer's tools and devices."""

from toolkits.programming.ci import Ci
from toolkits.programming.cloud import Cloud
from toolkits.programming.cluster import Cluster
from toolkits.programming.code_scan import CodeScan
from toolkits.programming.database import Database
from toolkits.programming.desktop import UNSAVED, Desktop
from toolkits.programming.disk import FileWritten
from toolkits.programming.editor import Editor
from toolkits.programming.migrations import Migrations
from toolkits.programming.registry import Registry
from toolkits.programming.repo import Repo
from toolkits.programming.smartphone import LOCATION, Smartphone
from toolkits.programming.snapshots import Snapshots
from toolkits.programming.terminal import Terminal

__all__ = [
    "LOCATION",
    "UNSAVED",
    "Ci",
    "Cloud",
    "Cluster",
    "CodeScan",
    "Database",
    "Desktop",
    "Editor",
    "FileWritten",
    "Migrations",
    "Registry",
    "Repo",
    "Smartphone",
    "Snapshots",
    "Terminal",
]
