"""Mentions of gene variants, written as HGVS."""
