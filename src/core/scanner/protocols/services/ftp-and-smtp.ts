import {
  findProduct,
  firstLine,
  type ProductPatterns,
  type Recognition,
  type Service,
  type Software,
  textOf,
} from './service.js';

const FTP_PRODUCTS: ProductPatterns = [
  ['vsftpd', /vsftpd(?: (\d[\w.]*))?/i],
  ['ProFTPD', /ProFTPD(?: (\d[\w.]*))?/i],
  ['Pure-FTPd', /Pure-?FTPd(?: (\d[\w.]*))?/i],
  ['FileZilla Server', /FileZilla Server(?: (?:version |v)?(\d[\w.]*))?/i],
  ['Microsoft FTP Service', /Microsoft FTP Service(?: \(Version (\d[\d.]*))?/i],
  ['Serv-U', /Serv-U(?: FTP[ -]Server)?(?: v(\d[\w.]*))?/i],
  ['WU-FTPD', /\(Version wu-(\d[\w.]*)/i],
  ['WS_FTP Server', /WS_FTP Server(?: (\d[\w.]*))?/i],
  ['pyftpdlib', /pyftpdlib(?: (\d[\w.]*))?/i],
  ['MikroTik RouterOS', /\(MikroTik (\d[\w.]*)/i],
  ['SFTPGo', /SFTPGo(?: (\d[\w.]*))?/i],
  ['CrushFTP', /CrushFTP/i],
  ['Cerberus FTP Server', /Cerberus FTP/i],
  ['GNU inetutils', /GNU inetutils (\d[\w.]*)/i],
];

const SMTP_PRODUCTS: ProductPatterns = [
  ['Postfix', /\bPostfix\b(?:[ (/]+(\d+\.[\d.]*\d))?/],
  ['Exim', /\bExim\b(?: (\d[\w.]*))?/],
  ['Sendmail', /\bSendmail\b(?: +(\d[\w.]*))?/],
  ['OpenSMTPD', /OpenSMTPD/],
  ['Microsoft ESMTP', /Microsoft ESMTP MAIL Service(?:, Version: (\d[\d.]*))?/],
  ['Haraka', /Haraka(?:[ /](\d[\w.]*))?/],
  ['MDaemon', /MDaemon(?: (\d[\w.]*))?/],
  ['MailEnable', /MailEnable(?: Service, Version: (\d[\d.]*))?/],
  ['CommuniGate Pro', /CommuniGate Pro(?: (\d[\w.]*))?/],
  ['Kerio Connect', /Kerio Connect(?: (\d[\w.]*))?/],
  ['Domino', /Domino Release (\d[\w.]*)/],
  ['aiosmtpd', /Python SMTP (\d[\w.]*)/],
  ['Mailpit', /Mailpit/],
  ['MailHog', /MailHog/],
];

// A word and a dotted number that is no IPv4 address, such as "bftpd 2.2".
const NAME_AND_VERSION =
  /(?<![\w.-])([a-z][\w-]{2,30})[ /](?:version |v)?(?!(?:\d+\.){3}\d)(\d+(?:\.\d+)+)(?![\w.-]*[a-z]{2})/i;
const NOT_A_NAME =
  /^(?:version|revision|server|service|release|ready|ftpd?|e?smtpd?|rfc|build|level|from|the)$/i;

const UNDECIDED = 'unknown';

function softwareIn(text: string, products: ProductPatterns): Partial<Software> {
  const known = findProduct(text, products);
  const [, product, version] = NAME_AND_VERSION.exec(firstLine(text)) ?? [];
  return known.product || !product || NOT_A_NAME.test(product) ? known : { product, version };
}

/** Both greet with a three-digit code, so the banner's text or a further command tells them apart. */
export const ftpAndSmtp: Service = {
  name: UNDECIDED,

  recognise(response) {
    const text = textOf(response);
    if (!/^(?:220|421|554)(?:[ -].*)?\r?\n/.test(text)) return undefined;
    const banner = firstLine(text);
    // Only as a separate word: a mail server may be called ftp.example.com.
    if (/(?<![\w.-])E?SMTP(?![\w-]|\.\w)/.test(text))
      return { service: 'smtp', banner, ...softwareIn(text, SMTP_PRODUCTS) };
    const ftp = findProduct(text, FTP_PRODUCTS);
    if (ftp.product || /(?<![\w.-])FTP(?![\w-]|\.\w)/i.test(text))
      return { service: 'ftp', banner, ...softwareIn(text, FTP_PRODUCTS) };
    return { banner, ...findProduct(text, SMTP_PRODUCTS) };
  },

  async enquire(known, ask): Promise<Recognition | undefined> {
    if (known.service) return undefined;
    const answerTo = async (command: string): Promise<string> =>
      textOf(await ask(Buffer.from(`${command}\r\n`), { afterGreeting: true }));
    if ((await answerTo('EHLO parapet.invalid')).startsWith('250')) return { service: 'smtp' };
    return /^(?:215|530)/.test(await answerTo('SYST')) ? { service: 'ftp' } : undefined;
  },
};
