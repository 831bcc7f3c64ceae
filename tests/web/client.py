"""Talking to a server as its page does, or with other headers."""

import json
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

PATIENCE = 120
"""Seconds. Only a failing test waits this long."""


class Client:
    def __init__(self, url):
        self.url, parts = url, urlsplit(url)
        self.host, self.base = parts.netloc, parts.path

    def send(self, method, path, body=None, headers=None):
        """The answer, with its `body` read. A header that is None is left out."""
        headers = {"Host": self.host, "Origin": f"http://{self.host}"} | (headers or {})
        if body is not None:
            headers.setdefault("Content-Length", len(body))
        with closing(HTTPConnection(self.host, timeout=PATIENCE)) as connection:
            path = path if path.startswith("/") else self.base + path
            connection.putrequest(method, path, skip_host=True)
            for name, value in headers.items():
                if value is not None:
                    connection.putheader(name, value)
            connection.endheaders(body)
            answer = connection.getresponse()
            answer.body = answer.read()
            return answer

    def post(self, command, /, **arguments):
        return self.send("POST", f"api/{command}", json.dumps(arguments).encode())

    def call(self, command, /, **arguments):
        answer = self.post(command, **arguments)
        assert answer.status == 200, answer.body
        return json.loads(answer.body)

    def refusal(self, command, /, **arguments):
        return reason(self.post(command, **arguments))


def reason(answer):
    assert answer.status == 400, answer.body
    return json.loads(answer.body)["error"]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result
