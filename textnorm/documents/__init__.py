"""Normalizes the running text of documents, and keeps or strips their markup. docs/documents.md is the guide."""
