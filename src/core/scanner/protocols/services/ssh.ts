import { type Service, textOf } from './service.js';

const PRODUCT_NAMES = new Map([
  ['dropbear', 'Dropbear'],
  ['openssh_for_windows', 'OpenSSH for Windows'],
  ['mod_sftp', 'ProFTPD mod_sftp'],
  ['rosssh', 'MikroTik RouterOS'],
]);

const VERSION = String.raw`v?(?<version>\d+(?:[._]\d+)*(?:[a-z][a-z\d]*)?)`;

/** `OpenSSH_9.6p1 Ubuntu`, `Name 2.0.1`, and `4.0.3 Name`. */
const SPELLINGS = [
  new RegExp(String.raw`^(?<name>[^\d\s]\S*?)[_/-]${VERSION}`, 'i'),
  new RegExp(String.raw`^(?<name>[a-z][a-z ]*?)[ /](?=v?\d+\.\d)${VERSION}`, 'i'),
  new RegExp(`^${VERSION} (?<name>[a-z][a-z -]*)`, 'i'),
];

export const ssh: Service = {
  name: 'ssh',

  recognise(response) {
    // A server may send other lines first (RFC 4253, section 4.2).
    const text = textOf(response);
    const [, banner, software = ''] = /^(SSH-\d\.\d+-(.*))\r?\n/m.exec(text) ?? [];
    if (!banner || text.startsWith('HTTP/')) return undefined;
    const { name = software.split(' ')[0] ?? '', version } =
      SPELLINGS.map((spelling) => spelling.exec(software.slice(0, 255))).find(Boolean)?.groups ?? {};
    const product = PRODUCT_NAMES.get(name.toLowerCase()) ?? name.trim();
    return { product, version: version?.replaceAll('_', '.'), banner };
  },
};
