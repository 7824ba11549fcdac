import { dns } from './dns.js';
import { ftpAndSmtp } from './ftp-and-smtp.js';
import { http } from './http.js';
import { imap, pop3 } from './mailboxes.js';
import { memcached } from './memcached.js';
import { mongodb } from './mongodb.js';
import { mysql } from './mysql.js';
import { postgresql } from './postgresql.js';
import { redis } from './redis.js';
import { rdp, telnet, vnc } from './remote-desktops.js';
import type { Recognition, Service } from './service.js';
import { smb } from './smb.js';
import { ssh } from './ssh.js';
import { tls } from './tls.js';

/** The first service that recognises a response wins. MongoDB answers HTTP with HTTP, so it comes before. */
export const SERVICES: readonly Service[] = [
  tls,
  mongodb,
  http,
  ssh,
  ftpAndSmtp,
  imap,
  pop3,
  mysql,
  postgresql,
  redis,
  memcached,
  rdp,
  vnc,
  smb,
  dns,
  telnet,
];

export interface Match {
  service: Service;
  recognition: Recognition;
}

export function recognise(response: Buffer): Match | undefined {
  for (const service of SERVICES) {
    const recognition = service.recognise(response);
    if (recognition) return { service, recognition };
  }
  return undefined;
}
