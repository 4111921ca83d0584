"""Where the web server listens."""

import socket
from argparse import ArgumentParser

from expertise.errors import Refusal


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; default: this machine only")


def require_free(host: str, port: int) -> None:
    """The web server would share a busy port with its holder, and not complain."""
    if not 0 < port < 65536:
        raise Refusal("--port must be between 1 and 65535.")
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise Refusal(f"Cannot listen on port {port} of {host}: {cause}. Choose another with --port.") from None


def local_url(host: str, port: int) -> str:
    return f"http://[::1]:{port}" if ":" in host else f"http://127.0.0.1:{port}"
