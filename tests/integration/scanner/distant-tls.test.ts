import { expect, test } from 'vitest';
import { certificate } from '../../labs/certificates.js';
import { nginx } from '../../labs/daemons.js';
import { FAR_HOST, FAR_HOST_NEEDS, farHost } from '../../labs/far-host.js';
import { freePort } from '../../labs/ports.js';
import { Cli } from '../../support/cli.js';
import { lacks } from '../../support/programs.js';

test.skipIf(lacks('nginx', ...FAR_HOST_NEEDS))(
  'connecting ahead to a distant server finds the same suites, in the same order',
  async () => {
    const port = await freePort();
    const directives = 'ssl_protocols TLSv1.2; ssl_ciphers HIGH:!DHE:!kRSA; ssl_prefer_server_ciphers on;';
    await nginx([{ port, identities: [await certificate({ rsaBits: 2048 })], directives }]);
    const protocolsOf = async (host: string, through?: string[]) =>
      (await new Cli().scan([`https://${host}:${port}`, '--steps', 'ssl_analysis'], { through })).tls[0]
        ?.protocols;

    const near = await protocolsOf('127.0.0.1');
    expect(near?.[0]?.ciphers.length).toBeGreaterThan(8);
    expect(await protocolsOf(FAR_HOST, await farHost([port], { delayMs: 15 }))).toEqual(near);
  },
);
