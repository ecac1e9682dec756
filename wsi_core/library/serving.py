"""Where the app listens, and how the command tells it what to serve."""

import os
import socket
from ipaddress import ip_address

from wsi_core.errors import WsiError

MODEL_VARIABLE = "WSI_MODEL"
SHARE_VARIABLE = "WSI_SHARE"
LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"
_USUAL_PORTS = range(8501, 8521)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or EVERY_INTERFACE).is_loopback
    except ValueError:
        return False


def listen(host: str, port: int | None) -> socket.socket:
    """A socket on this port, or else on the first usual one that is free, or else on any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in (*_USUAL_PORTS, 0) if port is None else (port,):
        try:
            return socket.create_server((host, candidate), family=family)
        except OverflowError:
            reason = "ports run from 0 to 65535"
        except OSError as error:
            number = error.errno or 0
            reason = os.strerror(number) if number > 0 else "unknown address"
    place = host if port is None else f"{host}, port {port}"
    remedy = "Check --host" if port is None else "Choose another --port, or leave it out"
    raise WsiError(f"Cannot listen on {place}: {reason.lower()}. {remedy}.")


def addresses(listener: socket.socket) -> list[str]:
    """The URLs that reach a listening socket, this machine's own first. Nothing is looked up."""
    host, port = listener.getsockname()[:2]
    hosts = [host]
    if ip_address(host).is_unspecified:
        import psutil

        found = (entry for entries in psutil.net_if_addrs().values() for entry in entries)
        hosts = [entry.address for entry in found if entry.family == listener.family]
        hosts.sort(key=is_loopback, reverse=True)
    return [f"http://[{h}]:{port}" if ":" in h else f"http://{h}:{port}" for h in hosts]
