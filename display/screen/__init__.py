"""Draws a page on the screen, and reports keys and touches."""
