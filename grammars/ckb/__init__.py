"""Sorani Kurdish."""
