import type { Report, ScanRequest } from '../../src/index.js';
import { gitea } from '../labs/gitea.js';
import { OFFICE_FLAWS, office, officeIdentities } from '../labs/office.js';
import { site } from '../labs/servers.js';
import { wordpress } from '../labs/wordpress.js';
import { stopEverything } from '../support/resources.js';
import { finished, installation, serverProcess } from '../support/server.js';
import { addLimit, addRow, chooser, verdict } from './table.js';
import { SCANS_THROUGH } from './ways.js';

type Case = () => Promise<ScanRequest>;

/** Sound applications, each with an administrator and an ordinary user. */
const APPLICATIONS: Record<string, Case> = {
  async gitea() {
    const { origin, login } = await gitea();
    // Its pages take the session, and its API the header.
    const identities = [login.user, 'member'].map((user) => ({
      name: user,
      login: { ...login, user },
      headers: { Authorization: `Basic ${btoa(`${user}:${login.password}`)}` },
    }));
    return { targets: [origin], identities, openapi: [{ url: `${origin}/swagger.v1.json` }] };
  },
  async wordpress() {
    const { origin, login } = await wordpress();
    const identities = [login.user, 'author'].map((user) => ({ name: user, login: { ...login, user } }));
    return { targets: [origin], identities };
  },
  async parapet() {
    const base = await installation();
    const { url } = await serverProcess(base.home);
    const identities = [];
    for (const role of ['admin', 'user'] as const) {
      const [user, lab] = [await base.admit(url, { role }), await site({ '/': `<h1>Of the ${role}</h1>` })];
      await base.set({ allow_list: [lab.endpoint] });
      await finished(
        user,
        await user.call('startScan', { target: lab.origin, modules: ['web_crawl'], browser: false }),
      );
      identities.push({ name: role, headers: { Authorization: `Bearer ${user.accessToken}` } });
    }
    return { targets: [url], identities, openapi: [{ url: `${url}/api/v1/openapi.json` }] };
  },
};

async function scan(request: ScanRequest): Promise<Report> {
  const { report } = await SCANS_THROUGH.server({ steps: ['api_security'], max_pages: 150, ...request });
  const findings = report.findings.filter(({ cwe }) => cwe.includes(639) || cwe.includes(862));
  await stopEverything();
  return { ...report, findings };
}

/** @param words Choose among `office` and the applications. `plain` leaves the browser out. */
export async function benchAccess(words: string[]): Promise<void> {
  const names = ['office', ...Object.keys(APPLICATIONS)];
  const browser = !words.includes('plain');
  for (const name of chooser(words, [...names, 'plain'])(names)) {
    if (name === 'office') {
      const { findings } = await scan({
        targets: [(await office()).origin],
        identities: officeIdentities('ann', 'bob', 'ada'),
      });
      const planted = Object.keys(OFFICE_FLAWS).length;
      addRow(
        'Flaws of access control',
        `${findings.length} of ${planted}`,
        '',
        '',
        verdict(Math.abs(planted - findings.length), 0, ' off'),
      );
      continue;
    }
    const report = await scan({ ...(await APPLICATIONS[name]!()), browser });
    const {
      findings,
      access,
      scan: { status, reason, requests },
    } = report;
    const refused = access.filter(({ results }) =>
      results.slice(0, -1).some(({ outcome }) => outcome === 'refused'),
    );
    addLimit(`${name} with two users: findings of access control`, findings.length, 0, '');
    addRow(
      '  Reads compared',
      `${access.length}, ${refused.length} refused to one user`,
      '',
      '',
      verdict(+(refused.length === 0), 0, ' without a refusal'),
    );
    addRow('  Requests', `${requests}, ${status}`, '', '', '');
    for (const line of [
      reason,
      ...findings.map(({ location, evidence }) => `${location} ${evidence.summary}`),
    ])
      if (line) console.error(`    ${line}`);
  }
}
