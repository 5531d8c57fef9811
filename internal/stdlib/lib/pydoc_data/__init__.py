"""The style sheet and the help topics of pydoc."""
