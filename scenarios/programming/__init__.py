"""Scenarios in terminals, repositories, clouds and personal devices."""
