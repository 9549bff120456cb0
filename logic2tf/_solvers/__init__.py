"""Boolean gates, and the one wrapper for each solver."""
