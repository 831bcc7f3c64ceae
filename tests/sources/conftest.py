import base64
import io
import re
import socket
import socketserver
import struct
import threading
import time
from contextlib import suppress
from fractions import Fraction
from http.server import BaseHTTPRequestHandler
from itertools import count

import av
import cv2
import numpy as np
import pytest

from gestrel.sources import Camera

RATE = 20

NEEDS_SDK = "needs pyrealsense2 and libusb: run scripts/install_system_packages.sh"


@pytest.fixture
def encode(tmp_path):
    """Write a video as other programs do: straight through FFmpeg, not with our own writer."""

    def encode(
        name,
        images=None,
        *,
        codec="libx264",
        pixels="yuv420p",
        milliseconds=None,
        sound=0.0,
        muxer=None,
        prepare=lambda track: None,
    ):
        if images is None:
            images = np.random.default_rng(0).integers(0, 256, (100, 32, 48, 3), np.uint8)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with av.open(f"file:{path}", "w", container_options=muxer or {}) as container:
            track = container.add_stream(codec, rate=RATE)
            track.height, track.width = images[0].shape[:2]
            track.pix_fmt = pixels
            track.codec_context.thread_count = 1
            if milliseconds is not None:
                track.codec_context.time_base = Fraction(1, 1000)
            prepare(track)
            audio = container.add_stream("aac", rate=8000, layout="mono") if sound else None
            for index, image in enumerate(images):
                form = "gray16le" if image.dtype == np.uint16 else "rgb24"
                picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format=form)
                picture.pts = index if milliseconds is None else milliseconds[index]
                container.mux(track.encode(picture))
            container.mux(track.encode(None))
            if audio:
                silence = np.zeros((1, int(sound * 8000)), np.float32)
                samples = av.AudioFrame.from_ndarray(silence, format="fltp", layout="mono")
                samples.sample_rate, samples.pts = 8000, 0
                container.mux([*audio.encode(samples), *audio.encode(None)])
        return path

    return encode


@pytest.fixture
def write_bag(tmp_path):
    """Write ROS 1, or ROS 2 if the name has no `.bag`. Topics hold images, a matrix or text."""
    rosbag1, rosbag2, typesys = (
        pytest.importorskip(f"rosbags.{part}") for part in ("rosbag1", "rosbag2", "typesys")
    )

    def write_bag(name, topics, *, stamps=None):
        old = name.endswith(".bag")
        store = typesys.get_typestore(typesys.Stores.ROS1_NOETIC if old else typesys.Stores.LATEST)
        serialise = store.serialize_ros1 if old else store.serialize_cdr
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with rosbag1.Writer(path) if old else rosbag2.Writer(path, version=9) as bag:
            for topic, items in topics.items():
                connection = None
                for index, item in enumerate(items):
                    recorded = 10**9 + index * 10**9 // RATE
                    stamp = recorded if stamps is None else int(stamps[index] * 1e9)
                    message = _message(store.types, item, stamp, old)
                    kind = message.__msgtype__
                    connection = connection or bag.add_connection(topic, kind, typestore=store)
                    bag.write(connection, recorded, serialise(message, kind))
        return path

    return write_bag


def _message(types, item, stamp, old):
    if isinstance(item, str):
        return types["std_msgs/msg/String"](item)
    moment = types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
    header = types["std_msgs/msg/Header"](*[0] * old, moment, "")
    if isinstance(item, np.ndarray):
        region = types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
        matrices = np.zeros(5), item.ravel(), np.zeros(9), np.zeros(12)
        return types["sensor_msgs/msg/CameraInfo"](header, 0, 0, "", *matrices, 0, 0, region)
    encoding, image = item
    if isinstance(image, bytes):
        data = np.frombuffer(image, np.uint8)
        return types["sensor_msgs/msg/CompressedImage"](header, encoding, data)
    rows = np.frombuffer(image.tobytes(), np.uint8).reshape(len(image), -1)
    rows = np.pad(rows, [(0, 0), (0, 4)])  # rows may be longer than their pixels
    layout = encoding, image.dtype.byteorder == ">", rows.shape[1]
    return types["sensor_msgs/msg/Image"](header, *image.shape[:2], *layout, rows.ravel())


class NetworkCamera(socketserver.ThreadingTCPServer):
    """Serves /mjpeg, /ts, /mp4 and /file over HTTP, and H.264 over RTSP, to ann:secret on loopback.

    Its pictures are red, with their number in the green channel. /unsized is /file without its
    length, and neither heeds a range.
    """

    daemon_threads = True
    INTERVAL = 0.02

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.working, self.sent, self.file = True, 0, b""
        self.transports, self.tls, self.asked = ["TCP", "UDP"], None, []

    def get_request(self):
        link, client = super().get_request()
        return (self.tls.wrap_socket(link, server_side=True) if self.tls else link), client

    def url(self, scheme, path, login="ann:secret"):
        return f"{scheme}://{login}@127.0.0.1:{self.server_address[1]}{path}"

    def pictures(self):
        while self.working:
            self.sent += 1
            yield np.full((48, 64, 3), (200, self.sent % 256, 0), np.uint8)
            time.sleep(self.INTERVAL)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *message):
        pass

    def handle(self):
        with suppress(OSError):  # the client has gone
            if self.rfile.peek(3).startswith(b"GET"):
                super().handle()
            else:
                self.talk_rtsp()

    def do_GET(self):
        if not self.server.working:
            return self.send_error(503)
        allowed = self.logged_in(str(self.headers))
        self.send_response(200 if allowed else 401)
        self.send_header("WWW-Authenticate", 'Basic realm="camera"')
        if self.path.startswith("/mjpeg"):
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        elif self.path.startswith(("/file", "/slowly")):
            self.send_header("Content-Length", len(self.server.file) * allowed)
        self.end_headers()
        if allowed:
            getattr(self, f"send_{re.match('/([a-z0-9]+)', self.path)[1]}")()
        return None

    def logged_in(self, headers):
        return base64.b64encode(b"ann:secret").decode() in headers

    def send_file(self):
        self.wfile.write(self.server.file)

    send_unsized = send_file

    def send_slowly(self):
        for start in range(0, len(self.server.file), 20_000):
            self.wfile.write(self.server.file[start : start + 20_000])
            time.sleep(self.server.INTERVAL)

    def send_mp4(self):
        for chunk in self.h264("mp4", movflags="empty_moov+frag_every_frame+default_base_moof"):
            self.wfile.write(chunk)

    def send_mjpeg(self):
        for image in self.server.pictures():
            jpeg = cv2.imencode(".jpg", image[:, :, ::-1])[1].tobytes()
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            self.wfile.write(head.encode() + jpeg + b"\r\n")

    def send_ts(self):
        for chunk in self.h264("mpegts"):
            self.wfile.write(chunk)

    def h264(self, form, **options):
        written = io.BytesIO()
        with av.open(
            written, "w", format=form, options={"flush_packets": "1"} | options
        ) as container:
            track = container.add_stream("libx264", rate=50, options={"tune": "zerolatency"})
            track.width, track.height, track.codec_context.thread_count = 64, 48, 1
            for image in self.server.pictures():
                start = written.tell()
                container.mux(track.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
                yield written.getvalue()[start:]

    def talk_rtsp(self):
        description = "v=0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"
        while self.server.working:
            request = b"".join(iter(lambda: self.rfile.readline() or b"\r\n", b"\r\n")).decode()
            if not request:
                return
            self.server.asked.append(request)
            allowed = self.logged_in(request)
            status = "200 OK" if allowed else "401 Unauthorized"
            if request.startswith("SETUP"):
                transport = re.search(r"Transport: (.*)\r", request)[1]
                port = re.search(r"client_port=(\d+)", transport)
                if ("UDP" if port else "TCP") not in self.server.transports:
                    status = "461 Unsupported Transport"
            body = description if allowed and request.startswith("DESCRIBE") else ""
            lines = [
                f"RTSP/1.0 {status}",
                re.search(r"CSeq: \d+", request)[0],
                'WWW-Authenticate: Basic realm="camera"',
                "Session: 1",
                *([f"Transport: {transport}"] if request.startswith("SETUP") else []),
                f"Content-Length: {len(body)}",
            ]
            self.wfile.write("\r\n".join([*lines, "", body]).encode())
            if request.startswith("PLAY"):
                self.send_rtp(port and int(port[1]))

    def send_rtp(self, udp_port):
        with socket.socket(type=socket.SOCK_DGRAM) as udp:
            for packet in self.rtp_packets():
                if udp_port:
                    udp.sendto(packet, ("127.0.0.1", udp_port))
                else:
                    self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)

    def rtp_packets(self):
        numbers = count()
        for index, chunk in enumerate(self.h264("h264")):
            units = re.split(rb"\x00?\x00\x00\x01", chunk)[1:]
            for unit in units:
                kind = 96 | (unit is units[-1]) << 7
                yield struct.pack(">BBHII", 0x80, kind, next(numbers), index * 1800, 1) + unit


@pytest.fixture
def network_camera(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with NetworkCamera() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.working = False
        server.shutdown()


@pytest.fixture
def realsense(tmp_path, monkeypatch):
    """The real SDK, playing back a bag of half-millimetre depth as if it were camera 123."""
    sdk = pytest.importorskip("pyrealsense2", reason=NEEDS_SDK, exc_type=ImportError)
    path = _record_realsense(sdk, tmp_path / "realsense.db3")

    class Playback(sdk.config):
        def enable_device(self, serial):
            assert serial == "123"
            self.enable_device_from_file(str(path), repeat_playback=True)

    cameras = [Camera("realsense:123", "RealSense D435")]
    monkeypatch.setattr(sdk, "config", Playback)
    monkeypatch.setattr("gestrel.sources.realsense.list_realsenses", lambda: cameras)
    return path


def _record_realsense(sdk, path):
    device = sdk.software_device()
    sensor = device.add_sensor("Stereo Module")
    sensor.add_read_only_option(sdk.option.depth_units, 0.0005)
    lens = sdk.intrinsics()
    lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy = 64, 48, 70, 71, 30, 20
    stream = sdk.video_stream()
    stream.type, stream.fmt, stream.bpp, stream.fps = sdk.stream.depth, sdk.format.z16, 2, 30
    stream.width, stream.height, stream.intrinsics = 64, 48, lens
    profile = sensor.add_video_stream(stream)
    recorder = sdk.recorder(str(path), device)
    sensor.open(profile)
    sensor.start(lambda frame: None)
    for index in range(10):
        frame = sdk.software_video_frame()
        frame.pixels = np.full((48, 64), 3001, np.uint16)
        frame.stride, frame.bpp, frame.depth_units = 128, 2, 0.0005
        frame.timestamp, frame.frame_number = 1000 + index * 1000 / 30, index
        frame.profile = profile.as_video_stream_profile()
        sensor.on_video_frame(frame)
        time.sleep(1 / 30)
    sensor.stop()
    sensor.close()
    del recorder
    return path
