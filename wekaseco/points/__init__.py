"""Fitting whole points to rules, whoever found them."""
