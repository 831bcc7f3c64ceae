"""The far end of an action, on loopback. It prints its address, then the time of each arrival."""

import socket
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

CONNECTION_ACCEPTED = b"\x20\x02\x00\x00"
PING, PONG = b"\xc0\x00", b"\xd0\x00"


def arrived() -> None:
    print(time.monotonic(), flush=True)


def osc() -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        print(f"osc://127.0.0.1:{listener.getsockname()[1]}/gesture", flush=True)
        while listener.recv(65535):
            arrived()


def webhook() -> None:
    class Hook(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            arrived()
            self.send_response_only(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        print(f"http://127.0.0.1:{server.server_port}/", flush=True)
        server.serve_forever()


def mqtt() -> None:
    """Only a broker's handshake, so that no broker's own time is counted."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        print(f"mqtt://127.0.0.1:{server.getsockname()[1]}/gestures", flush=True)
        client, _ = server.accept()
        client.recv(65535)
        client.sendall(CONNECTION_ACCEPTED)
        while packets := client.recv(65535):
            for _ in range(packets.count(b"gestures")):
                arrived()
            if packets.startswith(PING) or packets.endswith(PING):
                client.sendall(PONG)


if __name__ == "__main__":
    {"osc": osc, "webhook": webhook, "mqtt": mqtt}[sys.argv[1]]()
