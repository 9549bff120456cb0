"""Moved to the driver."""

from logic2tf._driver.running import Runner

__all__ = ["Runner"]
