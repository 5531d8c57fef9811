"""Gorgon's tools for threaded programs: run gorgon.compare or gorgon.explore with -m."""
