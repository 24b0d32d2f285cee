"""The third batch of planted faults. It is a package so that its backend.py and the second's have different names."""
