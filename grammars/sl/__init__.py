"""Slovene."""
