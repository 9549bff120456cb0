import os

FULL = bool(os.environ.get("LOGIC2TF_FULL"))
"""Whether the sampled tests run at their full size."""
