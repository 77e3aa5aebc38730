"""Sindhi."""
