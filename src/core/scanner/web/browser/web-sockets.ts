import type { WebSocketRoute } from 'playwright-core';
import type { Tab } from '../../../platform/net/browser/tab.js';
import { NetError, RefusedError } from '../../../platform/net/errors.js';
import type { WebSocketClient, WebSocketMessage } from '../../../platform/net/http/web-socket.js';
import type { HttpRequest } from '../../../platform/net/http-message.js';
import { mayLoadWithPage } from '../../../platform/net/writes/policy.js';
import { digestOf } from '../../../shared/support/digest.js';
import type { Unit } from '../../engine/step.js';
import { isInScope } from '../crawl/frontier.js';

/** For each tab. */
const MAX_SOCKETS = 40;
const MAX_MESSAGES = 500;
/** Nothing tells when an exchange of messages is over, so a loading page waits this long for the next. */
const REPLY_MS = 500;
/** A server that goes on and on is sending a feed, and no replies. */
const MAX_AWAITED = 50;
const SENT_ON_LOAD = 'sent over WebSockets on load';
const MAX_NOTES = 10_000;

/** `replaying`: the page loads with a probe or after clicks, and may send only what it has sent without them. */
export type Phase = 'loading' | 'replaying' | 'loaded';

/** What the relay needs to know of its tab. */
export interface SocketPage {
  /** Its identity. */
  as: string | undefined;
  url(): string;
  phase(): Phase;
  /** Sees each handshake, and each message that is not sent. */
  onRequest(request: HttpRequest, kind: 'websocket' | 'withheld message', loadsWithPage: boolean): void;
}

/** Connects a tab's WebSockets through the gate. A page may speak while it loads, and afterwards only listen. */
export class WebSocketRelay {
  private sockets = 0;
  private messages = 0;
  private received = 0;

  /** @param signal Closes the connections. */
  constructor(
    private readonly tab: Tab,
    private readonly page: SocketPage,
    private readonly unit: Unit,
    private readonly signal: AbortSignal,
  ) {}

  async connect(socket: WebSocketRoute): Promise<void> {
    const { page, unit } = this;
    const url = new URL(socket.url().replace(/^ws/, 'http'));
    if (!isInScope(url, page.url(), unit) || ++this.sockets > MAX_SOCKETS) return socket.close();
    const request = { url, as: page.as, headers: { origin: new URL(page.url()).origin } };
    const loadsWithPage = this.isPartOfLoad(url.href);
    page.onRequest(request, 'websocket', loadsWithPage);
    if (!loadsWithPage && unit.http.classify(request).write) return socket.close();

    const closing = new AbortController();
    socket.onClose(() => closing.abort());
    const webSocket: WebSocketClient = {
      protocols: socket.protocols(),
      signal: AbortSignal.any([this.signal, closing.signal]),
      onOpen: (send) => {
        this.awaitReply();
        socket.onMessage((message) => {
          if (this.maySend(message, url)) send(message);
        });
      },
      onMessage: (message) => {
        if (++this.received <= MAX_AWAITED) this.awaitReply();
        socket.send(message);
      },
      onClose: () => void socket.close().catch(() => {}),
    };
    try {
      await unit.http.send(request, { webSocket, pageLoad: loadsWithPage ? {} : undefined });
    } catch (error) {
      if (!(error instanceof NetError || error instanceof RefusedError)) throw error;
      await socket.close();
    }
  }

  /** A message of a loading page is judged as the body of a POST would be. */
  private maySend(message: WebSocketMessage, url: URL): boolean {
    if (++this.messages > MAX_MESSAGES) return false;
    const { http } = this.unit;
    const { as } = this.page;
    const body = typeof message === 'string' ? message : message.toString('latin1');
    const { write } = http.classify({ method: 'POST', url: new URL(url.origin), body, as });
    const isHarmless = !write || mayLoadWithPage(write, http.hasIdentity(url, as));
    if (isHarmless && this.isPartOfLoad(`${url.origin} ${body}`)) {
      this.awaitReply();
      return true;
    }
    this.page.onRequest({ method: 'WEBSOCKET', url, body }, 'withheld message', false);
    return false;
  }

  private awaitReply(): void {
    if (this.page.phase() !== 'loaded') this.tab.noteTraffic(REPLY_MS);
  }

  private isPartOfLoad(what: string): boolean {
    const { notes } = this.unit;
    const [phase, key] = [this.page.phase(), digestOf(what)];
    if (phase === 'loading') notes.write({ topic: SENT_ON_LOAD, key, value: '' }, MAX_NOTES);
    return phase === 'loading' || (phase === 'replaying' && notes.on(SENT_ON_LOAD).has(key));
  }
}
