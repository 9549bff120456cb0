"""Moved to the driver."""

from logic2tf._driver.pipeline import Target, compile_graph, compile_program

__all__ = ["Target", "compile_graph", "compile_program"]
