import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { recognise } from '../../../../src/core/scanner/protocols/services/registry.js';

const samples = process.env.PARAPET_SAMPLES;

const RESPONSES: Record<string, (banner: string) => string> = {
  ssh_banners: (banner) => `SSH-2.0-${banner}\r\n`,
  ftp_banners: (banner) => `220 ${banner}\r\n`,
  smtp_banners: (banner) => `220 ${banner}\r\n`,
  http_servers: (banner) => `HTTP/1.1 200 OK\r\nServer: ${banner}\r\n\r\n`,
  mysql_banners: (banner) => `${String.fromCharCode(banner.length + 2)}\0\0\0\n${banner}\0`,
};

function softwareIn(kind: string, banner: string) {
  const { product, version } = recognise(Buffer.from(RESPONSES[kind]!(banner), 'latin1'))!.recognition;
  return [product ?? null, version ?? null];
}

test.for([
  ['ssh_banners', 'OpenSSH_for_Windows_8.1', 'OpenSSH for Windows', '8.1'],
  ['ssh_banners', 'LabShell_4_2_1 extra', 'LabShell', '4.2.1'],
  ['ssh_banners', '7.1.2 Lab Shell', 'Lab Shell', '7.1.2'],
  ['ssh_banners', 'Go', 'Go', null],
  ['ftp_banners', 'labftpd 2.7 FTP ready.', 'labftpd', '2.7'],
  ['ftp_banners', 'FTP server on host 10.0.0.1 ready.', null, null],
  ['smtp_banners', 'lab ESMTP Exim 4.96. Hello', 'Exim', '4.96'],
  ['http_servers', 'Apache/2.4.57 (Debian) PHP/8.2', 'Apache httpd', '2.4.57'],
  ['http_servers', 'Linux/5.4 UPnP/1.0 LabServer/1.9', 'LabServer', '1.9'],
  ['http_servers', 'cloudflare', 'cloudflare', null],
  ['mysql_banners', '5.7.44log', 'MySQL', '5.7.44'],
])('%s: %s', ([kind, banner, ...software]) => expect(softwareIn(kind!, banner!)).toEqual(software));

// The examples of Rapid7's Recog, as its authors labelled them.
describe.skipIf(!samples)('banners from the field', () => {
  test.for<[string, RegExp]>([
    ['ssh_banners', /^(?:OpenSSH|dropbear)_\d/],
    ['ftp_banners', /vsFTPd \d|ProFTPD \d|FileZilla Server/],
    ['smtp_banners', /Exim \d|ESMTP Sendmail +\d/],
    ['http_servers', /^(?:Apache|nginx|Microsoft-IIS|lighttpd)\/\d|^Jetty/],
    ['mysql_banners', /^(?!.*maxscale)/],
  ])('%s: the common products get their labelled version', ([kind, common]) => {
    const xml = readFileSync(join(samples!, 'feeds/recog', `${kind}.xml`), 'utf8');
    const examples = [
      ...xml.matchAll(/<example[^>]* service\.version="(\d+(?:\.\d+)*)[^>]*>([^<]*)</g),
    ].filter(([, , banner]) => common.test(banner!));
    const wrong = examples.filter(
      ([, version, banner]) => !softwareIn(kind, banner!)[1]?.startsWith(version!),
    );

    expect(examples.length).toBeGreaterThan(10);
    expect(wrong.map(([, , banner]) => banner)).toEqual([]);
  });
});
