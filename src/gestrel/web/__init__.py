"""What the browser applications share: a private server, a camera thread and a preview.

    server = Server(Path(__file__).with_name("static"))
    server.command("greet", lambda name: {"text": f"Hello, {name}"})
    preview = Preview(server)
    camera = Camera(
        lambda: open_source("camera:0"),
        on_frame=lambda frame: preview.show(frame, None),
        on_trouble=preview.explain,
    )
    with server, camera:
        server.open_browser()
        camera.wait()

The page's half is in `static/`, which every page finds at `shared/`: `base.css`, `link.js` (the
server's topics and commands), `preview.js` and `dom.js`. A page uses relative addresses only, and
no inline script or style attribute.
"""

from gestrel.web.camera import Camera
from gestrel.web.preview import Preview
from gestrel.web.server import Server

__all__ = ["Camera", "Preview", "Server"]
