"""Helpers for the core classes, which never import the classes that use them."""
