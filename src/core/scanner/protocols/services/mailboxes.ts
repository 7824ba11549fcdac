import {
  findProduct,
  firstLine,
  type ProductPatterns,
  type Recognition,
  type Service,
  textOf,
} from './service.js';

const PRODUCTS: ProductPatterns = [
  ['Dovecot', /Dovecot/i],
  ['Cyrus', /Cyrus (?:IMAP4?|POP3)(?: v?(\d[\d.]*))?/i],
  ['Courier', /Courier/i],
  ['Microsoft Exchange', /Microsoft Exchange/i],
  ['Zimbra', /Zimbra(?: (\d[\w.]*))?/i],
  ['MDaemon', /MDaemon(?: (\d[\w.]*))?/],
  ['Qpopper', /Qpopper \(version (\d[\w.]*)/i],
  ['Kerio Connect', /Kerio Connect(?: (\d[\w.]*))?/],
];

function greetedBy(greeting: RegExp): (response: Buffer) => Recognition | undefined {
  return (response) => {
    const text = textOf(response);
    return greeting.test(text) ? { banner: firstLine(text), ...findProduct(text, PRODUCTS) } : undefined;
  };
}

export const imap: Service = {
  name: 'imap',
  nameOverTls: 'imaps',
  recognise: greetedBy(/^\* (?:OK|PREAUTH|BYE)\b.*\r?\n/),
};

export const pop3: Service = { name: 'pop3', nameOverTls: 'pop3s', recognise: greetedBy(/^\+OK\b.*\r?\n/) };
