"""Accuracy and speed, measured through the real command."""
