"""Scores a normalizer against a reference corpus."""
