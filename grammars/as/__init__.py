"""Assamese."""
