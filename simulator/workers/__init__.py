"""Runs a job in this process, in local worker processes or on a Ray cluster. Only the driver touches the store."""

from simulator.workers.job import Job, OpenJob
from simulator.workers.placement import HERE, Placement
from simulator.workers.user_files import UserFiles

__all__ = ["HERE", "Job", "OpenJob", "Placement", "UserFiles"]
