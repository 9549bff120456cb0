"""Transformer weights for a program: the model, its construction, and one module for each export."""
