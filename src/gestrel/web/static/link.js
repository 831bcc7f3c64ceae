// The page's line to the server: topics come down a socket, and commands go up as requests.

const RETRY_MS = 1000;
const listeners = new Map();
const latest = new Map();

/**
 * Call `listener(data)` for each message on a topic, starting with the last one if any.
 * Besides the server's own, there are "connected" (a boolean) and "picture" (an ArrayBuffer).
 */
export function on(topic, listener) {
  listeners.set(topic, [...(listeners.get(topic) ?? []), listener]);
  if (latest.has(topic)) listener(latest.get(topic));
}

/** Run one of the server's commands. Rejects with an Error whose message suits the user. */
export function call(name, args = {}) {
  return post(`api/${name}`, JSON.stringify(args));
}

/** Send any body, such as a File, and return the JSON answer. */
export async function post(path, body) {
  return (await request(path, { method: "POST", body })).json();
}

/** Like `fetch`, but a refusal rejects with the server's reason. */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("Gestrel is not running. Start it again, and open the address that it prints.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `That failed (${response.statusText}). See the terminal.`);
}

function deliver(topic, data) {
  latest.set(topic, data);
  for (const listener of listeners.get(topic) ?? []) listener(data);
}

function connect() {
  const socket = new WebSocket(new URL("socket", location.href.replace("http", "ws")));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => deliver("connected", true);
  socket.onmessage = ({ data }) =>
    typeof data === "string" ? deliver(...JSON.parse(data)) : deliver("picture", data);
  socket.onclose = () => {
    deliver("connected", false);
    setTimeout(connect, RETRY_MS);
  };
}

connect();
