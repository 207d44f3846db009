"""Bots that are Python text. They run only in a sandbox, whether they are uploaded or read from a local file."""
