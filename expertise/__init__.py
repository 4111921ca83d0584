"""Studies, researchers and publications, and the ways in which they arrive."""
