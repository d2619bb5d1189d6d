"""Draws dice, cards, tables and films, with their labels."""
