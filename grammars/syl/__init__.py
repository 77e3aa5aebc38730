"""Sylheti."""
