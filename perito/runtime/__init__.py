"""Starts, joins and stops the processes that Perito needs."""
