import { describe, expect, test } from 'vitest';
import { destinationOf } from '../../../../src/core/platform/net/host.js';
import { denyLeadingInward, Scope } from '../../../../src/core/platform/net/scope.js';
import {
  codeFieldsOf,
  consentOf,
  entriesOf,
  nameFieldOf,
  passwordFormOf,
} from '../../../../src/core/scanner/web/sign-in/browser/controls.js';
import { SignInTraffic } from '../../../../src/core/scanner/web/sign-in/browser/traffic.js';
import type { Control, View } from '../../../../src/core/scanner/web/sign-in/browser/view.js';
import { SessionHeaders } from '../../../../src/core/scanner/web/sign-in/session-headers.js';

/** Each control as `type:label`, or with its other fields. */
function view(...controls: (string | [string, Partial<Control>])[]): View {
  const plain = {
    autocomplete: '',
    name: '',
    hints: '',
    href: '',
    inputMode: '',
    maxLength: -1,
    isEmpty: true,
    form: 0,
  };
  return {
    url: new URL('https://app.test/'),
    heading: '',
    alert: '',
    isLoading: false,
    controls: controls.map((control) => {
      const [text, rest] = typeof control === 'string' ? [control, {}] : control;
      const [type, label = ''] = text.split(':');
      return { ...plain, type, label, ...rest } as Control;
    }),
  };
}

describe('the controls of a sign-in', () => {
  test('the name is the field before the password, and not the search box', () => {
    const form = passwordFormOf(
      view(['text:a', { isSearch: true }], 'text:b', 'text:c', 'password:d', 'text:e'),
    );
    expect([form?.user?.label, form?.password.label]).toEqual(['c', 'd']);
  });

  test('a form that may make an account is not taken', () => {
    const joining = view('email', ['password', { autocomplete: 'new-password' }], 'submit:Liity');
    expect(passwordFormOf(joining, false)).toBeUndefined();
    expect(passwordFormOf(joining, true)).toBeDefined();
    expect(passwordFormOf(view('email', 'password', 'password'))).toBeUndefined();
    expect(passwordFormOf(view('email', 'password', 'submit:Sign up'))).toBeUndefined();
  });

  test('a lone field takes the name only where something says that it signs in', () => {
    expect(nameFieldOf(view('email', 'submit:Tilaa'), false)).toBeUndefined();
    expect(nameFieldOf(view('email', 'submit:Subscribe'), true)).toBeUndefined();
    expect(nameFieldOf(view('email', 'submit:Seuraava'), true)).toBeDefined();
    expect(nameFieldOf(view(['email', { autocomplete: 'username' }]), false)).toBeDefined();
  });

  test('a field of the application is no one-time code', () => {
    expect(codeFieldsOf(view(['text:Postal code', { name: 'code' }], 'submit'), false)).toEqual([]);
    expect(
      codeFieldsOf(view(['text', { inputMode: 'numeric', maxLength: 6 }], 'submit'), false),
    ).toHaveLength(1);
    expect(codeFieldsOf(view('text', ...Array<string>(30).fill('link:A page')), true)).toEqual([]);
  });

  test('nothing is clicked that signs out, registers or refuses', () => {
    const page = view(
      ['link:Log out', { href: 'https://app.test/login?out' }],
      'link:Sign up',
      'button:Anmelden',
    );
    expect(entriesOf(page).map(({ label }) => label)).toEqual(['Anmelden']);
    expect(consentOf(view('submit:Cancel', 'submit:Tovább'))?.label).toBe('Tovább');
    expect(consentOf(view('submit:Delete account'))).toBeUndefined();
  });
});

describe('an identity provider', () => {
  const provider = new URL('https://id.example.com');

  test.for([
    ['8.8.8.8', '10.0.0.5', true],
    ['8.8.8.8', '127.0.0.1', true],
    ['10.0.0.4', '127.0.0.1', true],
    ['10.0.0.4', '10.0.0.5', false],
    ['127.0.0.1', '8.8.8.8', false],
  ] as const)('of a site at %s is refused at %s: %s', ([site, address, isRefused]) => {
    expect(denyLeadingInward(provider, [address], [site]) !== undefined).toBe(isRefused);
  });

  test('needs no authorisation, but stays under every other rule and out of the scope', () => {
    const rules = {
      targets: ['https://app.test'],
      include: [],
      exclude: [],
      allow: [],
      allowRestricted: [],
      authorized: [],
    };
    const [scope, destination] = [new Scope(rules), destinationOf(provider)];
    const own = scope.ofProvider(provider);
    expect([own.check(destination), own.checkAddressClass(provider.hostname, '8.8.8.8')]).toEqual([
      undefined,
      undefined,
    ]);
    expect(scope.check(destination)?.reason).toBe('Out of scope');
    expect(own.checkAddressClass(provider.hostname, '169.254.169.254')).toBeDefined();
    for (const bound of [
      { allow: ['app.test'] },
      { reach: { entries: ['app.test'], hasOwnResolver: false, hasProxy: false } },
    ])
      expect(
        new Scope({ ...rules, ...bound }).ofProvider(provider).checkAddress(destination, '8.8.8.8'),
      ).toBeDefined();
  });
});

test('a session learns accepted tokens for their own origin, and replaces those of an earlier sign-in', () => {
  const [headers, url] = [new SessionHeaders(() => {}), new URL('https://app.test/api')];
  const sending = (token: string) => ({
    url,
    headers: { authorization: `Bearer ${token}`, 'x-csrf-token': 'c'.repeat(20) },
  });
  const learn = (token: string, status: number) => headers.learn(sending(token), { status } as never);
  learn('first-token-0001', 200);
  learn('refused-token-01', 401);
  expect(headers.for(url)).toEqual([{ name: 'authorization', value: 'Bearer first-token-0001' }]);
  expect(headers.for(new URL('https://app.test:8443/api'))).toEqual([]);

  headers.clear();
  learn('second-token-002', 200);
  expect(Object.keys(headers.strip(sending('first-token-0001')).headers!)).toEqual(['x-csrf-token']);
  expect(headers.strip(sending('a-token-of-its-own'))).toEqual(sending('a-token-of-its-own'));
});

test('a password that was typed over TLS is not sent without it, even within the scope', async () => {
  const sent: string[] = [];
  const gate = { scope: { check() {} }, sendToSignIn: (_: unknown, { url }: any) => sent.push(url.href) };
  const traffic = new SignInTraffic(new URL('https://app.test/login'), { gate, targets: [] } as any);
  traffic.begin('submitting', 'correct-horse');
  const url = new URL('http://app.test/session');
  await traffic.fetch({ kind: 'data', method: 'POST', url, body: 'password=correct-horse' });
  expect([sent, traffic.obstacle]).toEqual([[], expect.stringContaining('without TLS')]);
});

test('a redirect that keeps the body does not take the password to another site', async () => {
  const [own, other] = [new URL('https://app.test/login'), new URL('https://other.test/login')];
  const sent: string[] = [];
  const gate = {
    scope: { check: ({ host }: any) => (host === own.host ? undefined : { allowWith: '--scope' }) },
    async sendToSignIn(_: unknown, { url }: any) {
      sent.push(url.href);
      return { url, status: 307, headers: { location: [other.href] }, body: Buffer.alloc(0) };
    },
  };
  const traffic = new SignInTraffic(own, { gate, targets: [], providers: new Set() } as any);
  traffic.begin('submitting', 'correct-horse');
  for (const url of [own, other])
    await traffic.fetch({ kind: 'page', method: 'POST', url, body: 'p=correct-horse' });
  expect([sent, traffic.obstacle]).toEqual([[own.href], expect.stringContaining('would send the password')]);
});
