import { Readable } from 'node:stream';
import { beforeAll, describe, expect, test } from 'vitest';
import { noteAsset } from '../../../src/core/features/assets/note.js';
import type { Asset, InputOf } from '../../../src/index.js';
import { nessusXml } from '../../labs/tool-reports.js';
import { DATABASES, fileOf, installation, textOf } from '../../support/server.js';

interface Swept {
  ip: string;
  name?: string;
  ports?: number[];
  closed?: number;
}

function nmap(hosts: Swept[]): string {
  const port = (number: number) => `<port protocol="tcp" portid="${number}"><state state="open"/>
    <service method="probed" ${number === 22 ? 'name="ssh" product="OpenSSH" version="9.2p1 Debian 2"' : 'name="http"'}/></port>`;
  const host = ({ ip, name, ports = [80], closed = 0 }: Swept) => `<host><status state="up"/>
    <address addr="${ip}" addrtype="ipv4"/><hostnames>${name ? `<hostname name="${name}" type="user"/>` : ''}</hostnames>
    <ports><extraports state="closed" count="${closed}"/>${ports.map(port).join('')}</ports></host>`;
  return `<?xml version="1.0"?><nmaprun scanner="nmap" args="nmap">${hosts.map(host).join('')}</nmaprun>`;
}

describe.for(DATABASES)('the inventory on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let base: Awaited<ReturnType<typeof installation>>;
  let made = 0;
  beforeAll(async () => {
    if (!missing) base = await installation({ databaseUrl: await url() });
  });

  async function newProject() {
    const { folder, db } = base;
    const { id: project } = await folder.call('createProject', { name: `estate ${++made}` });
    const page = (filter: InputOf<'listAssets'> = {}) =>
      folder.call('listAssets', { project, sort: 'name', ...filter });
    return {
      project,
      page,
      names: async (filter?: InputOf<'listAssets'>) => (await page(filter)).assets.map(({ name }) => name),
      get: (id: string) => folder.call('getAsset', { project, id }),
      add: (fields: InputOf<'createAsset'>) => folder.call('createAsset', { project, ...fields }),
      set: (id: string, fields: Partial<InputOf<'updateAsset'>>) =>
        folder.call('updateAsset', { project, id, ...fields }),
      note: (name?: string, ip?: string) => noteAsset(db, project, { name, ip, source: 'SIEM' }),
      findings: async (filter: InputOf<'listFindings'> = {}) =>
        (await folder.call('listFindings', { project, ...filter })).findings,
      async results(text: string) {
        await folder.call('importResults', { project }, fileOf(text));
        return (await folder.call('listScans', { project: [project] })).scans[0]!.id;
      },
      csv: (content: string | Buffer) =>
        folder.call(
          'importAssets',
          { project },
          { files: [{ name: 'assets.csv', bytes: Readable.from([Buffer.from(content)]) }] },
        ),
    };
  }

  it('joins an address to the one name there, and parts them when a second name comes', async () => {
    const { results, names, get } = await newProject();
    await results(nmap([{ ip: '10.0.0.5', ports: [22] }]));
    const { id } = await get('10.0.0.5');
    await results(nmap([{ ip: '10.0.0.5', name: 'shop.example.test' }]));
    expect(await names()).toEqual(['shop.example.test']);
    expect(await get('10.0.0.5')).toMatchObject({
      ...{ id, ip: '10.0.0.5', type: 'Web Server', os: 'Debian', source: 'Import', risk_level: 'low' },
      known_as: ['10.0.0.5', 'shop.example.test'],
      services: [{ port: 22 }, { port: 80 }],
    });

    await results(nmap([{ ip: '10.0.0.5', name: 'blog.example.test' }]));
    expect(await names()).toEqual(['10.0.0.5', 'blog.example.test', 'shop.example.test']);
    expect((await get(id)).services).toMatchObject([{ port: 80 }]);
    expect((await get('10.0.0.5')).services).toMatchObject([{ port: 22 }]);
  });

  it('gives the same assets whichever of name and address comes first, and never joins projects', async () => {
    const [one, other] = [await newProject(), await newProject()];
    await one.results(nessusXml([{ host: 'db.example.test', ip: '10.0.0.9' }]));
    await one.results(nessusXml([{ host: '10.0.0.9', rule: 7, level: 4 }]));
    expect((await one.page()).assets).toMatchObject([
      { name: 'db.example.test', vulnerabilities: 2, risk_level: 'critical' },
    ]);
    expect(await other.names()).toEqual([]);

    await other.results(nmap([{ ip: '10.0.0.9' }]));
    await other.add({ target: 'db.example.test', owner: 'Dana' });
    await other.results(nmap([{ ip: '10.0.0.9', name: 'db.example.test', ports: [22] }]));
    expect((await other.page()).assets).toMatchObject([
      { name: 'db.example.test', owner: 'Dana', vulnerabilities: 0, services: [{ port: 22 }, { port: 80 }] },
    ]);
  });

  it('lets go of an address that a name has left', async () => {
    const { results, names, get } = await newProject();
    await results(nmap([{ ip: '10.0.0.1', name: 'laptop.example.test' }]));
    await names();
    await results(nmap([{ ip: '10.0.0.2', name: 'laptop.example.test' }, { ip: '10.0.0.1' }]));
    expect(await names()).toEqual(['10.0.0.1', 'laptop.example.test']);
    expect((await get('10.0.0.2')).history).toContainEqual(
      expect.objectContaining({ field: 'ip', value: '10.0.0.2' }),
    );
  });

  it('drops a port only when a scan has tried it', async () => {
    const { results, get } = await newProject();
    const ports = async () => (await get('10.0.0.5')).services.map(({ port }) => port);
    await results(nmap([{ ip: '10.0.0.5', ports: [22, 80, 45_123] }]));
    await results(nmap([{ ip: '10.0.0.5', ports: [80], closed: 1 }]));
    expect(await ports()).toEqual([22, 80, 45_123]);
    await results(
      nmap([
        { ip: '10.0.0.5', ports: [], closed: 1000 },
        { ip: '10.0.0.6', ports: [], closed: 1000 },
      ]),
    );
    expect(await ports()).toEqual([45_123]);
    expect((await get('10.0.0.5')).history[0]).toMatchObject({
      field: 'import',
      value: 'No longer open: 22, 80',
    });
    await expect(get('10.0.0.6')).rejects.toMatchObject({ kind: 'not_found' });
  });

  it('loses what only a deleted scan saw, unless a person has edited it, and regains it on a restore', async () => {
    const { results, names, set, get, project } = await newProject();
    const id = await results(nessusXml([{ host: 'a.example.test' }, { host: 'b.example.test' }]));
    await set('b.example.test', { tags: ['Keep'] });
    await base.folder.call('deleteScan', { id });
    expect(await names()).toEqual(['b.example.test']);
    expect(await get('b.example.test')).toMatchObject({
      tags: ['keep'],
      vulnerabilities: 0,
      risk_level: 'unknown',
      services: [],
    });
    await base.folder.call('restoreScan', { id });
    expect(await names({ risk_level: 'high' })).toEqual(['a.example.test', 'b.example.test']);

    await base.folder.call('deleteAsset', { project, id: 'a.example.test' });
    await results(nessusXml([{ host: 'b.example.test' }]));
    expect(await names()).toEqual(['b.example.test']);
  });

  it("follows triage, gives new findings to the owner, and weighs them by the asset's criticality", async () => {
    const { results, add, set, get, findings, project, page } = await newProject();
    const { folder } = base;
    const score = async () => (await folder.call('getStatistics', { project })).risk_score;
    await add({ target: 'pay.example.test', ip: '10.0.0.7', owner: 'Dana' });
    expect(await score()).toBeNull();
    await results(nessusXml([{ host: '10.0.0.7' }, { host: 'other.example.test', level: 1 }]));
    const [high, low] = await findings();
    expect([high!.assignee, low!.assignee]).toEqual(['Dana', null]);
    expect((await folder.call('getFinding', { id: high!.id })).history).toContainEqual(
      expect.objectContaining({ field: 'assignee', value: 'Dana' }),
    );
    const { id } = await get('pay.example.test');
    expect(await findings({ asset_id: id })).toMatchObject([{ id: high!.id }]);

    const usual = (await score())!;
    await set(id, { criticality: 'critical' });
    expect(await score()).toBeCloseTo(usual + 1);
    await set(id, { criticality: 'low' });
    expect(await score()).toBeCloseTo(usual - 1, 0);

    await folder.call('triageFindings', {
      findings: [high!.id],
      severity: 'critical',
      reason: 'It holds cards',
    });
    expect((await page()).stats).toMatchObject({ total: 2, critical_risk: 1 });
    expect(await folder.call('getAssetOverview', { project })).toMatchObject({
      total_assets: 2,
      by_worst_severity: { critical: 1, low: 1 },
      most_at_risk: [
        { hostname: 'pay.example.test', asset_id: id, count: 1 },
        { hostname: 'other.example.test' },
      ],
    });
    await folder.call('triageFindings', { findings: [high!.id], status: 'false_positive' });
    expect(await get(id)).toMatchObject({ vulnerabilities: 0, risk_level: 'low' });
    expect((await folder.call('getStatistics', { project })).total_assets).toBe(2);
    expect((await folder.call('listTargets', { project })).targets).toMatchObject([
      { hostname: 'other.example.test', known_vulnerabilities: 1 },
      { hostname: 'pay.example.test', ip: '10.0.0.7', known_vulnerabilities: 0 },
    ]);
  });

  it("finds a SIEM's asset by its name or address, and adds it once", async () => {
    const { results, note, get, names } = await newProject();
    await results(nmap([{ ip: '10.0.0.5', name: 'web01.example.test' }]));
    const { id } = await get('web01.example.test');
    expect([
      await note('WEB01', '10.0.0.5'),
      await note(undefined, '10.0.0.5'),
      await note('web01.example.test', '10.9.9.9'),
    ]).toEqual([id, id, id]);
    expect((await get(id)).ip).toBe('10.0.0.5');

    const laptops = await Promise.all([1, 2, 3].map(() => note('Finance Laptop', '10.0.0.77')));
    expect(new Set([...laptops, await note('finance laptop')]).size).toBe(1);
    expect([await note('Nothing to go by'), await note(undefined, 'not an address')]).toEqual([null, null]);
    expect(await names()).toEqual(['Finance Laptop', 'web01.example.test']);
  });

  it('filters, sorts and pages on the server, and exports what the filter leaves', async () => {
    const { results, csv, names, page, project } = await newProject();
    await csv('name,ip,tags,type\n=cmd(),10.0.0.10,dmz,Router\n100%,10.0.0.11,"dmz, eu",\n');
    const old = await results(nmap([{ ip: '10.0.0.9' }]));
    await base.db
      .updateTable('scans')
      .set({ created_at: '2020-01-01T00:00:00.000Z' })
      .where('id', '=', old)
      .execute();
    await results(nessusXml([{ host: '10.0.0.100' }]));

    expect(await names({ search: '%' })).toEqual(['100%']);
    expect(await names({ search: 'ROUTER' })).toEqual(['=cmd()']);
    expect(await names({ tag: 'EU' })).toEqual(['100%']);
    expect(await names({ type: 'Web Server' })).toEqual(['10.0.0.9', '10.0.0.100']);
    expect((await names({ unscanned_days: 30 })).sort()).toEqual(['10.0.0.9', '100%', '=cmd()']);
    expect(await names({ status: 'online' })).toEqual([]);
    expect(await page({ sort: 'risk', limit: 1, page: 2 })).toMatchObject({
      total: 4,
      assets: [{ name: '10.0.0.9' }],
    });
    expect((await page({ tag: 'dmz', limit: 1 })).total).toBe(2);

    const exported = await textOf(await base.folder.call('exportAssets', { project, tag: 'dmz' }));
    expect(exported).toContain(`"'=cmd()"`);
    const copy = await newProject();
    expect(await copy.csv(exported)).toMatchObject({ added: 2 });
    const essence = ({ name, ip, tags, type }: Asset) => ({ name, ip, tags, type });
    expect((await copy.page()).assets.map(essence)).toEqual((await page({ tag: 'dmz' })).assets.map(essence));
  });

  it('imports a CSV whole or not at all, and a second time changes only what differs', async () => {
    const { csv, names, get } = await newProject();
    const rows = [
      'Host Name;IP Address;Owner;Criticality;Tags',
      'a.example.test;10.0.0.1;Zoë;High;Prod|EU',
      ';;;;',
      'b.example.test;10.0.0.1;;;',
    ];
    const saved = (lines: string[]) => Buffer.from(`\ufeffsep=;\r\n${lines.join('\r\n')}\r\n`, 'utf16le');
    await expect(
      csv(saved([...rows, 'c.example.test;10.0.0.300;;;', 'd.example.test;;;vital;'])),
    ).rejects.toThrow(
      /2 bad rows.*\n {2}line 6: "10.0.0.300" is not an IP address\..*\n {2}line 7: criticality/,
    );
    expect(await names()).toEqual([]);

    expect(await csv(saved(rows))).toMatchObject({ added: 2, targets: ['a.example.test', 'b.example.test'] });
    expect(await csv('host,owner\na.example.test,\nb.example.test,Ali\n')).toMatchObject({
      added: 0,
      updated: 1,
      unchanged: 1,
    });
    expect(await get('a.example.test')).toMatchObject({
      owner: 'Zoë',
      criticality: 'high',
      tags: ['eu', 'prod'],
      source: 'CSV',
    });

    const list = await csv('# Sites\nhttps://c.example.test/app\n10.1.0.0/30\n');
    expect(list).toMatchObject({ added: 1, targets: ['https://c.example.test/app', '10.1.0.0/30'] });
    expect(list.notices.join()).toContain('A range is no asset');
  });

  const SITES = `name,url,owner
    Payroll,http://apps.example.test:7513/,People team
    Dashboards,http://apps.example.test:7514/,Operations`;
  const flawsAt = (...urls: string[]) =>
    urls
      .map((url) =>
        JSON.stringify({ 'template-id': 'flaw', info: { name: url, severity: 'high' }, 'matched-at': url }),
      )
      .join('\n');
  const said = ({ name, target, owner }: Asset) => [name, target, owner];

  it('changes nothing when its own export is imported, and then only the cell that was edited', async () => {
    const { project, results, csv, get, add, note, page } = await newProject();
    await results(nmap([{ ip: '10.0.0.5', name: 'shop.example.test', ports: [22] }, { ip: '10.0.0.6' }]));
    await Promise.all([note('web01', '10.0.0.7'), note('web02', '10.0.0.7')]);
    await add({ target: 'https://a.example.test/blog?token=abcdef0123456789', name: '=Blog', tags: ['x'] });
    const exported = await textOf(await base.folder.call('exportAssets', { project }));
    const before = await page();
    expect(await csv(exported)).toMatchObject({ added: 0, updated: 0, unchanged: 5 });
    expect(await page()).toEqual(before);

    expect(await csv(exported.replace('Debian', 'Alpine'))).toMatchObject({ updated: 1, unchanged: 4 });
    expect((await get('shop.example.test')).chosen).toEqual({ type: null, os: 'Alpine' });
    expect(await csv('host,type\n10.0.0.6,Web Server')).toMatchObject({ updated: 0, unchanged: 1 });
  });

  it('makes no asset of a placeholder, whoever wrote it', async () => {
    const { project, results, csv, names, findings } = await newProject();
    await results(
      nessusXml([{ host: 'unknown' }, { host: '0.0.0.0' }, { host: 'a.example.test', ip: '0.0.0.0' }]),
    );
    await base.folder.call('addFinding', { project, title: 'Tailgating', severity: 'low', location: 'none' });
    const { notices } = await csv('hostname,ip\nUnknown,10.0.0.8\nN/A,-\nb.example.test,unknown');
    expect(notices).toEqual([expect.stringContaining('line 3')]);
    await csv('unknown\nc.example.test\nnull\nn/a');
    const hosts = ['10.0.0.8', 'a.example.test', 'b.example.test', 'c.example.test'];
    expect([await names(), (await findings()).length]).toEqual([hosts, 4]);
  });

  it("names a finding's asset, and finds it by that name", async () => {
    const { results, set, findings } = await newProject();
    await results(nessusXml([{ host: '10.0.0.2' }, { host: '10.0.0.20' }]));
    expect((await findings({ full_text: true })).map(({ asset_name }) => asset_name).sort()).toEqual([
      '10.0.0.2',
      '10.0.0.20',
    ]);
    const { id } = await set('10.0.0.2', { name: 'Payroll' });
    expect(await findings({ search: 'payr' })).toHaveLength(1);
    expect(await findings({ search: 'payr', full_text: true })).toMatchObject([
      { asset_id: id, asset_name: 'Payroll' },
    ]);
  });

  it('keeps the sites of one host apart, in one file or in several, and through an export', async () => {
    const { csv, page, add, set, project } = await newProject();
    expect(await csv(SITES)).toMatchObject({ added: 2 });
    expect(await csv(SITES)).toMatchObject({ added: 0, updated: 0, unchanged: 2 });
    await csv('name,url,owner\nWiki,http://apps.example.test:7514/wiki/,Docs');
    await csv('name,host,owner\nServer,apps.example.test,IT');
    await csv('name,url\nPayroll,http://apps.example.test:7600/');
    const { id } = await add({ target: 'https://apps.example.test/shop' });
    await expect(add({ target: 'http://apps.example.test/shop/' })).rejects.toThrow('already');
    await expect(set(id, { target: 'http://apps.example.test:7600' })).rejects.toThrow(
      'already, as "Payroll"',
    );

    const all = [
      ['apps.example.test/shop', 'https://apps.example.test/shop', null],
      ['Dashboards', 'http://apps.example.test:7514/', 'Operations'],
      ['Payroll', 'http://apps.example.test:7600/', 'People team'],
      ['Server', 'apps.example.test', 'IT'],
      ['Wiki', 'http://apps.example.test:7514/wiki/', 'Docs'],
    ];
    const listed = async (from: typeof page) => (await from()).assets.map(said).sort();
    expect(await listed(page)).toEqual(all.sort());
    const copy = await newProject();
    await copy.csv(await textOf(await base.folder.call('exportAssets', { project })));
    expect(await listed(copy.page)).toEqual(all);
  });

  it('joins rows of a host only where a scan of the result covers them all', async () => {
    const { csv, page } = await newProject();
    await csv(
      `a.test:22\na.test:443\nb.test:7513\nb.test:7514\nhttps://c.test:8443/x\nhttps://c.test:8443/y`,
    );
    expect((await page()).assets.map(({ target }) => target).sort()).toEqual([
      'a.test',
      'b.test:7513',
      'b.test:7514',
      'https://c.test:8443/',
    ]);
  });

  it('gives each site its own findings and scans, and calls none low that a scan did not reach', async () => {
    const { csv, results, get, findings } = await newProject();
    await csv(`${SITES}\nWiki,http://apps.example.test:7514/wiki/index.php,Docs`);
    const wiki = 'http://apps.example.test:7514/wiki?page=1';
    const board = 'http://apps.example.test:7514/wikipedia';
    await results(flawsAt(wiki, board));

    expect(await get('Payroll')).toMatchObject({ risk_level: 'unknown', last_scanned_at: null });
    for (const [name, location, assignee] of [
      ['Wiki', wiki, 'Docs'],
      ['Dashboards', board, 'Operations'],
    ] as const) {
      const asset = await get(name);
      expect(asset).toMatchObject({
        risk_level: 'high',
        vulnerabilities: 1,
        last_scanned_at: expect.any(String),
      });
      expect(await findings({ asset_id: asset.id })).toMatchObject([{ location, assignee }]);
    }

    await results(nmap([{ ip: '10.0.0.5', name: 'apps.example.test', ports: [22, 7513] }]));
    expect(await get('Payroll')).toMatchObject({ risk_level: 'low', services: [{ port: 7513 }] });
    await base.folder.call('triageFindings', {
      findings: (await findings({ search: 'wikipedia' })).map(({ id }) => id),
      status: 'false_positive',
    });
    expect(await get('Dashboards')).toMatchObject({ vulnerabilities: 0 });

    for (const name of ['Payroll', 'Wiki'])
      await base.folder.call('deleteAsset', { id: (await get(name)).id });
    expect(await get('apps.example.test')).toMatchObject({ name: 'Dashboards', vulnerabilities: 1 });
  });

  it('refuses what is no asset, or is one already, and records each edit', async () => {
    const { add, set, get } = await newProject();
    const { id } = await add({ target: 'https://user:secret@Shop.example.test:8443/app', tags: ['a'] });
    await add({ target: 'other.example.test' });
    await expect(add({ target: 'shop.example.test' })).rejects.toThrow('is in the inventory already');
    await expect(add({ target: '10.0.0.0/24' })).rejects.toThrow('An asset is one host');
    await expect(set(id, { target: 'other.example.test' })).rejects.toThrow('is in the inventory already');
    expect((await get(id)).target).toBe('https://shop.example.test:8443/app');

    const edited = await set(id, {
      name: 'Shop',
      target: 'store.example.test',
      tags: [],
      os: 'Plan 9',
      owner: null,
    });
    expect(edited).toMatchObject({
      host: 'store.example.test',
      os: 'Plan 9',
      known_as: ['shop.example.test', 'store.example.test'],
    });
    expect(edited.history.map(({ field }) => field).sort()).toEqual([
      'added',
      'name',
      'os',
      'tags',
      'target',
    ]);
    expect((await get('shop')).id).toBe(id);
  });
});
