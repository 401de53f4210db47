type PortEvent = 'message' | 'close';

/** A `Port`, or what posts messages as one does: a `Worker`, a `UtilityProcess`, or the `parentPort` of either. */
export type PortLike = {
  postMessage(message: unknown): void;
  start?(): void;
  close?(): void;
} & (
  | { on(event: PortEvent, listener: (event: unknown) => void): unknown }
  | { addEventListener(event: PortEvent, listener: (event: unknown) => void): void }
);

/** One end of a `MessageChannel`: Node's, a browser's, or Electron's `MessagePortMain`. */
export type Port = PortLike & { start(): void; close(): void };

interface PortListener {
  message(data: unknown): void;
  /** The other end has gone. It may be said more than once. */
  closed(): void;
}

export interface OpenPort {
  /** Never throws. A message must be an object with no member called `data`. */
  post(message: object): void;
  close(): void;
}

/** Starts a port that is used for nothing else, and hides how the kinds differ. */
export function openPort(port: PortLike, listener: PortListener): OpenPort {
  if (typeof port?.postMessage !== 'function' || !('on' in port || 'addEventListener' in port)) {
    throw new TypeError(
      'That is not a MessagePort. Make a MessageChannel, and give one of its ports to each side.',
    );
  }
  const post = (message: object | null) => {
    try {
      port.postMessage(message);
    } catch {
      listener.closed();
    }
  };
  const listen = 'on' in port ? port.on.bind(port) : port.addEventListener.bind(port);
  listen('message', (event) => {
    // Node hands over the message itself; browsers and Electron wrap it in an event.
    const data = typeof event === 'object' && event !== null && 'data' in event ? event.data : event;
    if (data === null) listener.closed();
    else listener.message(data);
  });
  listen('close', () => listener.closed());
  port.start?.();
  return {
    post,
    close() {
      // Not every kind tells one end that the other has closed, so a null does.
      post(null);
      port.close?.();
    },
  };
}
