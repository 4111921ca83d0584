"""Clients of the scholarly services. Only jobs that an admin started call them."""
