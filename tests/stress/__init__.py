"""Runs seeded random operations on shared objects from many threads. docs/threads.md says how to use it."""
