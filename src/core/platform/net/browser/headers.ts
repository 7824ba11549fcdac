/** The gate sets these headers itself, from its own cookies and for its own connections. */
export const GATE_HEADERS =
  /^(?:cookie|host|user-agent|accept-encoding|content-length|connection|sec-ch-.*|upgrade-insecure-requests)$/;

export const TRANSPORT_HEADERS =
  /^(?:content-encoding|content-length|transfer-encoding|connection|keep-alive)$/;

/** An event stream has no end to wait for. Apps open one with `fetch` where they must add a header. */
export function asksForStream(headers: Record<string, string>): boolean {
  return headers.accept === 'text/event-stream';
}
