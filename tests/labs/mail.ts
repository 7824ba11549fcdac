import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { atEnd } from '../support/resources.js';
import { freePort } from './ports.js';

/** A mail server that keeps what it is sent, and the settings that point Parapet at it. */
export async function mailbox() {
  const mails: { to: string; text: string }[] = [];
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    disabledCommands: ['STARTTLS'],
    closeTimeout: 10,
    async onData(stream, { envelope }, done) {
      const unfolded = (await text(stream)).replaceAll('=\r\n', '').replaceAll('=3D', '=');
      mails.push({ to: envelope.rcptTo[0]!.address, text: unfolded });
      done();
    },
  });
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  atEnd(() => server.close());
  return { mails, settings: { smtp_host: '127.0.0.1', smtp_port: port, mail_from: 'parapet@example.test' } };
}
