"""Kashmiri."""
