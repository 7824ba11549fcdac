import { groupBy } from '../../src/core/shared/support/group.js';

// Reports as other tools write them, about hosts that are only names.

export interface Flaw {
  host: string;
  port?: number;
  rule?: number;
  title?: string;
  cves?: string[];
  /** 0 for information to 4 for critical. */
  level?: number;
  /** The host's address, where `host` is its name. */
  ip?: string;
  output?: string;
}

const WORDS = ['info', 'low', 'medium', 'high', 'critical'];

function filled(flaw: Flaw): Required<Flaw> {
  return {
    port: 443,
    rule: 1001,
    title: 'A flaw',
    cves: [],
    level: 3,
    ip: '',
    output: 'It answered.',
    ...flaw,
  };
}

export function nessusXml(flaws: Flaw[], scanned: string[] = []): string {
  const items = groupBy(flaws.map(filled), ({ host }) => host);
  const hosts = [...new Set([...items.keys(), ...scanned])].map(
    (host) => `<ReportHost name="${host}">
<HostProperties><tag name="host-ip">${items.get(host)?.[0]?.ip || host}</tag></HostProperties>
${(items.get(host) ?? []).map(nessusItem).join('\n')}
</ReportHost>`,
  );
  return `<?xml version="1.0" ?>\n<NessusClientData_v2><Report name="test">\n${hosts.join('\n')}\n</Report></NessusClientData_v2>\n`;
}

function nessusItem({ port, rule, title, cves, level, output }: Required<Flaw>): string {
  return `<ReportItem port="${port}" svc_name="www" protocol="tcp" severity="${level}" pluginID="${rule}" pluginName="${title}">
<description>${'The service does something that it should not. '.repeat(8)}</description>
<solution>Upgrade it.</solution>${cves.map((cve) => `<cve>${cve}</cve>`).join('')}
<cvss3_base_score>7.5</cvss3_base_score><cvss3_vector>CVSS:3.0/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H</cvss3_vector>
<plugin_output>${output}</plugin_output></ReportItem>`;
}

export function nessusCsv(flaws: Flaw[]): string {
  const rows = flaws
    .map(filled)
    .flatMap(({ host, port, rule, title, cves, level, output }) =>
      (cves.length > 0 ? cves : ['']).map(
        (cve) => `${rule},${cve},7.5,${WORDS[level]},${host},tcp,${port},"${title}",Upgrade it.,"${output}"`,
      ),
    );
  return `${['Plugin ID,CVE,CVSS,Risk,Host,Protocol,Port,Name,Solution,Plugin Output', ...rows].join('\n')}\n`;
}

export function openvasXml(flaws: Flaw[], status = 'Done', scanned: string[] = []): string {
  const results = flaws.map(filled).map(
    ({ host, ip, port, rule, title, cves, level, output }) => `<result id="r${rule}">
<host>${ip || host}<hostname>${ip && host}</hostname></host><port>${port}/tcp</port>
<nvt oid="1.3.6.1.4.1.25623.1.0.${rule}"><name>${title}</name><tags>summary=It is flawed.|solution=Upgrade it.</tags>
<refs>${cves.map((cve) => `<ref type="cve" id="${cve}"/>`).join('')}</refs></nvt>
<threat>${WORDS[level]}</threat><severity>7.5</severity><description>${output}</description></result>`,
  );
  const hosts = scanned.map((ip) => `<host><ip>${ip}</ip></host>`).join('');
  return `<report id="1"><scan_run_status>${status}</scan_run_status><results>${results.join('\n')}</results>${hosts}</report>`;
}

export function nucleiResult(flaw: Flaw): Record<string, unknown> {
  const { host, ip, port, rule, title, cves, level, output } = filled(flaw);
  return {
    'template-id': `template-${rule}`,
    info: {
      name: title,
      severity: WORDS[level],
      description: 'It is flawed.',
      classification: { 'cve-id': cves },
    },
    type: 'http',
    host: `https://${host}:${port}`,
    'matched-at': `https://${host}:${port}/admin`,
    ip,
    request: `GET /admin HTTP/1.1\r\nHost: ${host}\r\nAccept: */*\r\n\r\n`,
    response: `HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n${output}`,
  };
}

export function nucleiLines(flaws: Flaw[]): string {
  return flaws.map((flaw) => `${JSON.stringify(nucleiResult(flaw))}\n`).join('');
}

/** A scan of the listed ports, with the `vulners` script unless `args` says otherwise. */
export function nmapXml(flaws: Flaw[], { args = '--script vulners', ports = '1-9000' } = {}): string {
  const hosts = flaws.map(filled).map(({ host, ip, port, cves }) => {
    const matches = cves.map(
      (cve) => `<table><elem key="id">${cve}</elem><elem key="cvss">7.5</elem></table>`,
    );
    return `<host><status state="up"/><address addr="${ip || '10.0.0.1'}" addrtype="ipv4"/>
<hostnames><hostname name="${host}" type="user"/></hostnames>
<ports><port protocol="tcp" portid="${port}"><state state="open"/><service name="http" method="probed"/>
<script id="vulners"><table key="cpe:/a:apache:http_server:2.4.49">${matches.join('')}</table></script></port></ports></host>`;
  });
  return `<nmaprun args="nmap ${args}"><scaninfo protocol="tcp" services="${ports}"/>${hosts.join('\n')}</nmaprun>`;
}

export function burpXml(issues: Record<string, string>[]): string {
  const written = issues.map(
    ({ name = 'SQL injection', host = 'https://a.test', location = '/', severity = 'High', response = '' }) =>
      `<issue><type>1049088</type><name>${name}</name><host>${host}</host><path>/</path>` +
      `<location>${location}</location><severity>${severity}</severity>` +
      `<requestresponse><response base64="false"><![CDATA[${response}]]></response></requestresponse></issue>`,
  );
  return `<issues burpVersion="2025.1">\n${written.join('\n')}\n</issues>`;
}

export function zapJson(site: string, alerts: object[]): string {
  const whole = alerts.map((alert) => ({
    pluginid: '6',
    name: 'An alert',
    riskcode: '2',
    confidence: '2',
    ...alert,
  }));
  return JSON.stringify({ '@version': '2.16.1', site: [{ '@name': site, alerts: whole }] });
}

export function trivyJson(image: string, cves: string[]): string {
  const library = { PkgName: 'zlib', InstalledVersion: '1.2', FixedVersion: '1.3', Severity: 'HIGH' };
  const Vulnerabilities = cves.map((VulnerabilityID) => ({ VulnerabilityID, ...library }));
  const Results = [{ Vulnerabilities, Target: `${image} (alpine 3.20)` }];
  return JSON.stringify({ SchemaVersion: 2, Results, ArtifactName: image, ArtifactType: 'container_image' });
}

export function sarifResult(ruleId: string, uri: string, line: number, rest: object = {}): object {
  return {
    ruleId,
    message: { text: 'Input reaches a query.' },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } }],
    ...rest,
  };
}

/** With its keys in alphabetical order, which puts the results before the rules that explain them. */
export function sarif(results: object[], run: object = {}): string {
  const rules = [
    { id: 'sql', shortDescription: { text: 'SQL injection' }, defaultConfiguration: { level: 'error' } },
  ];
  return JSON.stringify({
    runs: [{ results, tool: { driver: { name: 'Lint', rules } }, ...run }],
    version: '2.1.0',
  });
}

/** Different findings, fifty to a host, half of them with a CVE. */
export function manyFlaws(count: number): Flaw[] {
  return Array.from({ length: count }, (_, index) => ({
    host: `host${Math.floor(index / 50)}.example.test`,
    ip: `10.1.${Math.floor(index / 50 / 250)}.${(Math.floor(index / 50) % 250) + 1}`,
    port: 8000 + (index % 5),
    rule: 1000 + (index % 50),
    title: `Flaw of kind ${index % 50}`,
    cves: index % 2 ? [`CVE-2020-${10_000 + (index % 50)}`] : [],
    level: index % 5,
    output: `Seen in answer ${index}.`,
  }));
}
