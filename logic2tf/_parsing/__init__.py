"""Text and files to specifications and words."""
