import { groupBy } from '../../src/core/support/group.js';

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
