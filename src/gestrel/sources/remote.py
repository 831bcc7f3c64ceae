"""Connecting to an RTSP or HTTP address. No message may hold the address itself."""

import re
import ssl
import time
from pathlib import Path

import av
from av.container import InputContainer

from gestrel.core.errors import SourceError
from gestrel.core.frame import Kind
from gestrel.sources.addresses import shown_name
from gestrel.sources.decoding import ANY_METADATA, DEMUXERS, PIXEL_LIMIT, video_track
from gestrel.sources.live import PATIENCE

OPTIONS = {
    **PIXEL_LIMIT,
    # No playlist is among these, so nothing that a server sends can name a local file.
    "format_whitelist": f"{DEMUXERS},mpjpeg,rtsp",
    # `file` is how FFmpeg reads the trusted certificates on macOS.
    "protocol_whitelist": "http,https,httpproxy,tcp,tls,rtp,udp,file",
    "rtsp_flags": "prefer_tcp",  # UDP loses packets, which smears the picture
    "analyzeduration": "500000",  # microseconds; FFmpeg's own five seconds would delay each start
}

UNVERIFIED = "#unverified"
"""Ends an address whose certificate is not to be checked. It is not sent."""

MAX_DOWNLOAD = 4 * 10**9
"""Bytes. Keeps a download that never ends from filling the disk."""

Connection = tuple[InputContainer, av.VideoStream]


class NoVideoInTime(SourceError):
    """The server is silent or slow."""


class Remote:
    """An address that can be connected to any number of times. `name` holds no secret."""

    def __init__(self, address: str) -> None:
        self.name = shown_name(address)
        parts = re.fullmatch(r"(rtsps?|https?)(://.+)", address.strip(), re.IGNORECASE)
        if parts is None:
            remedy = "Give it as text that starts with rtsp://, rtsps://, http:// or https://"
            raise SourceError(self.name, "is not the address of a stream", remedy)
        self._address = parts[1].lower() + parts[2].removesuffix(UNVERIFIED)
        self._verify = not parts[2].endswith(UNVERIFIED)

    def video(self, prefer: Kind | None) -> Connection:
        """Connect, and return the container with the track to read."""
        container = self._open()
        try:
            return container, video_track(self.name, container, prefer)
        except SourceError:
            container.close()
            raise

    def states_length(self) -> bool:
        """Whether the server says how many bytes it has, as it does for a file."""
        with self._open_raw() as raw:
            return bool(raw.size)

    def download(self, path: Path) -> None:
        """Copy the bytes at the address. A copy that breaks off is left short."""
        too_large = SourceError(
            self.name,
            f"must be downloaded whole, and is past the limit of {MAX_DOWNLOAD / 1e9:g} GB",
            "Download it yourself, and give the file",
        )
        raw = self._open_raw()
        try:
            with raw, path.open("wb") as file:
                for packet in raw.demux():
                    if max(raw.size or 0, file.tell()) > MAX_DOWNLOAD:
                        raise too_large
                    file.write(bytes(packet))
        except av.FFmpegError:
            return  # also how a download of no stated length ends
        except OSError as error:
            remedy = "Make room in the temporary folder, or download it yourself"
            raise SourceError(self.name, f"cannot be saved ({error.strerror})", remedy) from None

    def _open_raw(self) -> InputContainer:
        return self._open("data", format_whitelist="data", raw_packet_size="65536")

    def _open(self, form: str | None = None, **extra: str) -> InputContainer:
        options = OPTIONS | extra | {"tls_verify": str(int(self._verify))}
        if self._verify and (authorities := ssl.get_default_verify_paths().cafile):
            options["ca_file"] = authorities
        began = time.monotonic()
        try:
            return av.open(
                self._address, "r", form, options=options, timeout=PATIENCE, **ANY_METADATA
            )
        except (av.FFmpegError, OSError) as error:
            problem = self._problem(error, waited=time.monotonic() - began)
        # Raised out here so that FFmpeg's error, which holds the address, is not its context.
        raise problem

    def _problem(self, error: av.FFmpegError | OSError, *, waited: float) -> SourceError:
        cause = f"cannot be opened ({error.strerror})"
        remedy = "Check the address, and that the camera is on"
        verified = self._verify and self._address.startswith(("rtsps", "https"))
        if waited >= PATIENCE:  # FFmpeg calls RTSP's silence invalid data
            return NoVideoInTime(self.name, f"gave no video in {PATIENCE:g} s", remedy)
        if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
            cause = "refused the login"
            remedy = "Give it as user:password@host, with @ as %40 and / as %2F"
        elif isinstance(error, av.InvalidDataError | av.ArgumentError | av.EOFError):
            cause = "is not a video stream"
            remedy = (
                "Give a whole video, or a camera's RTSP or MJPEG address; not a page or playlist"
            )
        elif verified and not isinstance(error, ConnectionError | av.HTTPError):
            remedy += f". To accept a self-signed certificate, end the address with {UNVERIFIED}"
        return SourceError(self.name, cause, remedy)
