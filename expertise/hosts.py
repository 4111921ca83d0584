from ipaddress import ip_address

# RFC 2606 and RFC 6761: no real mailbox is in any of these.
RESERVED = (".example.com", ".example.net", ".example.org", ".example", ".invalid", ".localhost", ".test")


def is_loopback(host: str) -> bool:
    """Whether the name means “this machine” to whoever reads it."""
    try:
        address = ip_address(host)
    except ValueError:
        return f".{host.lower()}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def is_reserved(host: str) -> bool:
    return f".{host.lower()}".endswith(RESERVED)
