"""Who may talk to the server: its own page, opened by the person who started it."""

import secrets

from aiohttp import web

LOOPBACK = "127.0.0.1"

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
"""On every answer. The page loads nothing from elsewhere, and nothing elsewhere can embed it."""


def admit(request: web.Request, *, token: str, port: int) -> None:
    """Raise HTTPForbidden unless the request is from our page.

    The token starts every path. A cookie would also go to other users' servers on this machine,
    since cookies ignore the port.
    """
    host, origin = request.headers.get("Host"), request.headers.get("Origin")
    acts = request.method not in ("GET", "HEAD") or "Upgrade" in request.headers
    given = request.path.lstrip("/").partition("/")[0]
    if not (
        host in (f"{LOOPBACK}:{port}", f"localhost:{port}")
        and (origin == f"http://{host}" or (origin is None and not acts))
        and secrets.compare_digest(given.encode(errors="replace"), token.encode())
    ):
        raise web.HTTPForbidden(text="Open the address that Gestrel printed when it started.")
