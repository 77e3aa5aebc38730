"""Odia."""
