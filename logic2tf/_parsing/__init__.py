"""Text and files to specifications and words. The only layer that imports lark."""
