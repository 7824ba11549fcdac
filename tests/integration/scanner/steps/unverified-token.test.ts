import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { type Handler, links, site } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { findingsOf } from '../../../support/reports.js';

const encode = (part: object): string => Buffer.from(JSON.stringify(part)).toString('base64url');
const sign = (text: string): string => createHmac('sha256', 'made-up key').update(text).digest('base64url');
const CLAIMS = encode({ sub: 'ada', exp: Math.round(Date.now() / 1000) + 3600 });
const UNSIGNED = `${encode({ alg: 'HS256', typ: 'JWT' })}.${CLAIMS}`;
const TOKEN = `${UNSIGNED}.${sign(UNSIGNED)}`;

type Verify = (header: string, claims: string, signature: string) => boolean;
const properly: Verify = (header, claims, signature) => signature === sign(`${header}.${claims}`);
const unlessNone: Verify = (...parts) =>
  Buffer.from(parts[0], 'base64url').includes('"none"') || properly(...parts);

/** @param refusalStatus With 200, a refusal differs from the account only in its words. */
async function account(verify: Verify, refusalStatus = 401) {
  const claimsSeen = new Set<string>();
  const page: Handler = (_, { headers }) => {
    const [, header, claims, signature] =
      /(eyJ[\w-]+)\.([\w-]+)\.([\w-]*)/.exec(`${headers.authorization} ${headers.cookie}`) ?? [];
    if (!header || !claims) return { status: refusalStatus, body: 'Please sign in first.' };
    claimsSeen.add(claims);
    return verify(header, claims, signature!)
      ? 'The orders of Ada: two lamps.'
      : { status: refusalStatus, body: 'That token is bad.' };
  };
  return { ...(await site({ '/': links('/account'), '/account': page })), claimsSeen };
}

test.concurrent.for<[string, Verify, string, number, string[]]>([
  ['is only decoded', () => true, 'Authorization: Bearer ', 401, ['wrong signature']],
  ['may name no algorithm', unlessNone, 'Cookie: theme=dark; token=', 200, ['"none"']],
  ['is verified', properly, 'Authorization: Bearer ', 401, []],
  ['is verified, and refused with 200', properly, 'Cookie: token=', 200, []],
])('a token that %s', async ([, verify, header, status, summaries], { expect }) => {
  const lab = await account(verify, status);
  const report = await scan(lab.origin, {
    steps: ['web_security_advanced'],
    browser: false,
    headers: [header + TOKEN],
  });
  expect(findingsOf(report, 'unverified-jwt').map(({ evidence }) => evidence.summary)).toEqual(
    summaries.map((part) => expect.stringContaining(part)),
  );
  expect([...lab.claimsSeen]).toEqual([CLAIMS]);
  expect(JSON.stringify(report)).not.toContain(CLAIMS);
});

test('a retest tells a fix from a token that has run out', async () => {
  let verify: Verify = () => true;
  const [cli, lab] = [new Cli(), await account((...parts) => verify(...parts))];
  const report = await cli.scan([
    lab.origin,
    '--steps',
    'web_security_advanced',
    '--no-browser',
    '-H',
    `Authorization: Bearer ${TOKEN}`,
  ]);
  const exitCodeWith = async (next: Verify) => {
    verify = next;
    return (await cli.run(['retest', findingsOf(report, 'unverified-jwt')[0]!.id])).exitCode;
  };
  expect([
    await exitCodeWith(unlessNone),
    await exitCodeWith(() => false),
    await exitCodeWith(properly),
  ]).toEqual([2, 3, 0]);
});
