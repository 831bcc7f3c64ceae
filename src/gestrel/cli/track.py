"""`gestrel track`."""

from typing import TYPE_CHECKING, Any

import click

from gestrel.cli import console
from gestrel.cli.options import json_option, source_options
from gestrel.cli.outputs import force_option

if TYPE_CHECKING:
    from gestrel.core.body import Body
    from gestrel.core.frame import Frame

JOINTS = ("head", "left_hand", "right_hand")


@click.command("track")
@click.argument("name", metavar="SOURCE")
@json_option
@click.option("--render", metavar="VIDEO", help="Write a copy that shows what the tracker sees.")
@force_option
@source_options
def command(
    name: str, as_json: bool, render: str | None, force: bool, camera: dict[str, Any]
) -> None:
    """Print where the head and the hands are in every frame.

    Places are pixels of SOURCE, which is a video, or camera:0 for the first webcam. Left and right
    are the performer's.
    """
    from gestrel.body import body_tracker
    from gestrel.cli.reading import Rendering, reading
    from gestrel.sources import CameraSettings, open_source

    rendering = None
    if render is not None:
        rendering = Rendering(render, inputs=[name], force=force)
        from gestrel.draw.parts import tracking_picture

    show = console.show_json if as_json else _show_line
    with (
        open_source(name, CameraSettings(**camera)) as source,
        reading(source, "Tracking", rendering) as frames,
    ):
        tracker = body_tracker(source.kind)
        for frame in frames:
            body = tracker.update(frame)
            show(_row(frame, body))
            if rendering:
                parts = getattr(tracker, "parts", None)  # only depth has an outline
                rendering.write(tracking_picture(frame, body, parts), frame.time)


def _row(frame: "Frame", body: "Body | None") -> dict[str, Any]:
    """Pixels and metres are those of the source as it was given, even if it is a mirror image."""
    from gestrel.core.body import SEEN, Joint
    from gestrel.core.frame import Kind

    pixels: dict[str, Any] = dict.fromkeys(JOINTS)
    metres, confidence = pixels.copy(), dict.fromkeys(JOINTS, 0.0)
    if body:
        places, positions = body.joints.tolist(), frame.intrinsics.lift(body.joints).tolist()
        for name in JOINTS:
            joint = Joint[name.upper()]
            confidence[name] = float(body.confidence[joint])
            if confidence[name] >= SEEN:
                (x, y, _), (right, down, away) = places[joint], positions[joint]
                if frame.mirrored:
                    x, right = frame.image.shape[1] - 1 - x, -right
                pixels[name] = [round(x, 1), round(y, 1)]
                metres[name] = [right, down, away] if frame.kind is Kind.DEPTH else None
    return {"time": frame.time, **pixels, "metres": metres, "confidence": confidence}


def _show_line(row: dict[str, Any]) -> None:
    cells = []
    for name in JOINTS:
        place = "{:4.0f},{:4.0f}".format(*row[name]) if row[name] else "   unseen"
        away = f" at {row['metres'][name][2]:.2f} m" if row["metres"][name] else ""
        cells.append(f"{name.replace('_', ' ')} {place}{away:10}")
    seen = any(row[name] for name in JOINTS)
    console.show(f"{row['time']:7.2f} s  {'  '.join(cells).rstrip() if seen else 'nobody'}")
