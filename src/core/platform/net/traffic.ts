import type { Exchanged } from './http/exchanged.js';

/** Traffic of one kind to one place. */
export interface Contact {
  /** An HTTP method with its scheme, `DNS`, `probe` for a raw connection, or `connect` for a port scan. */
  kind: string;
  host: string;
  address: string;
  lowestPort: number;
  highestPort: number;
  count: number;
  firstAt: number;
  lastAt: number;
}

const CONNECT = 'connect';

/** Counts what passes the gate, and sums it up by place for the engagement log. */
export class Traffic {
  requests = 0;
  connects = 0;
  private contacts = new Map<string, Contact>();

  /** @param exchanged Is told of each HTTP request once it is over. */
  constructor(readonly exchanged?: (exchange: Exchanged) => void) {}

  request(kind: string, host: string, address: string, port: number, count = 1): void {
    this.requests += count;
    this.note(`${kind} ${host} ${address} ${port}`, kind, host, address, port, count);
  }

  connect(host: string, address: string, port: number): void {
    this.connects++;
    this.note(`${host} ${address}`, CONNECT, host, address, port);
  }

  /** What has passed since the last call. A place keeps its key from call to call. */
  takeContacts(): Map<string, Contact> {
    const { contacts } = this;
    this.contacts = new Map();
    return contacts;
  }

  private note(key: string, kind: string, host: string, address: string, port: number, count = 1): void {
    const at = Date.now();
    const contact = this.contacts.get(key);
    if (!contact) {
      this.contacts.set(key, {
        kind,
        host,
        address,
        lowestPort: port,
        highestPort: port,
        count,
        firstAt: at,
        lastAt: at,
      });
      return;
    }
    contact.count += count;
    contact.lastAt = at;
    contact.lowestPort = Math.min(contact.lowestPort, port);
    contact.highestPort = Math.max(contact.highestPort, port);
  }
}
