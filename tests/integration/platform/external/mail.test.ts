import { describe, expect, test } from 'vitest';
import { sendMail } from '../../../../src/core/platform/external/mail.js';
import { certificate } from '../../../labs/certificates.js';
import { file } from '../../../labs/daemons.js';
import { service } from '../../../labs/siems.js';
import { runInNamespace } from '../../../support/in-namespace.js';
import { lacks, programPath } from '../../../support/programs.js';
import { installation } from '../../../support/server.js';

const MAIL = { sender: 'Acme "Red" Team', to: 'soc@corp.test', subject: 'Hello', text: 'A link' };

describe.for([
  { provider: 'sendgrid', receipt: [202], refusal: { errors: [{ field: 'from', message: 'Not verified' }] } },
  { provider: 'mailgun', receipt: [200, { id: '<1@corp.test>' }], refusal: { message: 'Not verified' } },
])('$provider', async ({ provider, receipt, refusal }) => {
  let answer: any;
  let asked: any;
  const api = await service((request) => {
    asked = request;
    return answer;
  });
  const { store } = await installation({
    settings: {
      email_provider: provider,
      mail_from: 'parapet@corp.test',
      mailgun_domain: 'corp.test',
      [`${provider}_base_url`]: api.origin,
      [`${provider}_api_key`]: 'the-api-key',
    },
  });
  const sent = (next: unknown) => {
    answer = next;
    return sendMail(store, MAIL).catch((error) => error);
  };

  test('a mail counts as sent only on its receipt', async () => {
    expect(await sent(receipt)).toEqual([]);
    expect(
      provider === 'mailgun' ? new URLSearchParams(asked.body).get('from') : JSON.parse(asked.body).from,
    ).toEqual(
      provider === 'mailgun'
        ? '"Acme \\"Red\\" Team" <parapet@corp.test>'
        : { email: 'parapet@corp.test', name: MAIL.sender },
    );
    expect((await sent([200, '<html>Sign in to the network</html>'])).message).toContain(
      'Check its base URL',
    );
  });

  test('its reason is passed on, and so is the end of its rate limit', async () => {
    expect((await sent([403, refusal])).message).toContain('403 Forbidden: Not verified');
    const reset = String(Math.ceil(Date.now() / 1000) + 3600);
    expect((await sent([429, {}, { 'x-ratelimit-reset': reset }])).askedPauseMs).toBeGreaterThan(3_000_000);
  });
});

test.skipIf(lacks('mailpit', 'namespaces'))('SMTP with TLS, against Mailpit', async () => {
  const [trusted, foreign] = [await certificate({ names: ['10.77.0.2'] }), await certificate()];
  const keys = ({ certFile, keyFile }: typeof trusted) =>
    `--smtp-tls-cert ${certFile} --smtp-tls-key ${keyFile}`;
  const signIn = `--smtp-auth-file ${file('users', 'parapet:the-password\n')}`;
  const servers = {
    587: `${keys(trusted)} ${signIn} --smtp-require-starttls --smtp-allowed-recipients @corp.test`,
    465: `${keys(trusted)} ${signIn} --smtp-require-tls`,
    2525: `${keys(foreign)} ${signIn} --smtp-require-starttls`,
    25: `${signIn} --smtp-auth-allow-insecure`,
  };
  const mailpit = `${programPath('mailpit')} -q --disable-version-check --smtp-disable-rdns`;
  const setUp = Object.entries(servers).map(
    ([port, flags]) => `${mailpit} -s 0.0.0.0:${port} -l 127.0.0.1:1${port} ${flags} >/dev/null 2>&1 &`,
  );
  const source = `
    import { once } from 'node:events';
    import { connect } from 'node:net';
    import { setTimeout } from 'node:timers/promises';
    import { smtp } from './src/core/platform/external/mail/smtp.js';
    const ports = ${JSON.stringify(Object.keys(servers))};
    for (const port of ports.flatMap((one) => [one, '1' + one])) {
      for (let isUp = false; !isUp; await setTimeout(20)) {
        const socket = connect(Number(port), '127.0.0.1');
        isUp = await once(socket, 'connect').then(() => socket.destroy(), () => false);
      }
    }
    const send = (smtp_host, smtp_port, smtp_password = 'the-password', to = ['soc@corp.test']) =>
      smtp.send({ from: { name: 'Acme', address: 'parapet@corp.test' }, to, subject: 'Grüße', text: 'A link' }, {
        setting: async (key) => ({ smtp_host, smtp_port, smtp_user: 'parapet', smtp_password })[key],
        policy: { allowRestricted: [], isOffline: false },
      }).catch(({ name, message }) => name + ' ' + message);
    const subjects = async (port) =>
      (await (await fetch('http://127.0.0.1:1' + port + '/api/v1/messages')).json()).messages.map((m) => m.Subject);
    console.log(JSON.stringify({
      startTls: await send('10.77.0.2', '587'),
      implicitTls: await send('10.77.0.2', '465'),
      wrongPassword: await send('10.77.0.2', '587', 'a-wrong-one'),
      oneRefused: await send('10.77.0.2', '587', undefined, ['soc@corp.test', 'a@other.test']),
      allRefused: await send('10.77.0.2', '587', undefined, ['a@other.test']),
      untrusted: await send('10.77.0.2', '2525'),
      withoutTls: await send('10.77.0.2', '25'),
      localRelay: await send('127.0.0.1', '2525'),
      received: Object.fromEntries(await Promise.all(ports.map(async (port) => [port, await subjects(port)]))),
    }));`;

  const script = ['ip address add 10.77.0.2/32 dev lo', ...setUp].join('\n');
  expect(await runInNamespace(script, source, { NODE_EXTRA_CA_CERTS: trusted.certFile })).toEqual({
    startTls: [],
    implicitTls: [],
    wrongPassword: expect.stringMatching(/^ExternalError .*535/),
    oneRefused: ['a@other.test'],
    allRefused: expect.stringMatching(/^MailRefusal /),
    untrusted: expect.stringMatching(/^ExternalError .*certificate/),
    withoutTls: expect.stringMatching(/^ExternalError .*STARTTLS/),
    localRelay: [],
    received: { 587: ['Grüße', 'Grüße'], 465: ['Grüße'], 2525: ['Grüße'], 25: [] },
  });
});
