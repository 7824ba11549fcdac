import { type Service, textOf } from './service.js';

const PRODUCT_NAMES = new Map([
  ['dropbear', 'Dropbear'],
  ['openssh_for_windows', 'OpenSSH for Windows'],
  ['mod_sftp', 'ProFTPD mod_sftp'],
  ['rosssh', 'MikroTik RouterOS'],
]);

export const ssh: Service = {
  name: 'ssh',

  recognise(reply) {
    // A server may send other lines first (RFC 4253, section 4.2).
    const text = textOf(reply);
    const [, banner, software = ''] = /^(SSH-\d\.\d+-(\S*).*)\r?\n/m.exec(text) ?? [];
    if (!banner || text.startsWith('HTTP/')) return undefined;
    const [, name = software, version = null] = /^(\D.*?)[_/-]v?(\d[\w.]*)/.exec(software) ?? [];
    return { product: PRODUCT_NAMES.get(name.toLowerCase()) ?? (name || null), version, banner };
  },
};
