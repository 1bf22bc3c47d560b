"""Readers: a remote model, the local one, and a scripted one."""
