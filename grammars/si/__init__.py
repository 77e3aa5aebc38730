"""Sinhala."""
