import { findProduct, firstLine, fromHex, type ProductPatterns, type Service, textOf } from './service.js';

const CONNECTION_CONFIRM = 0xd0;

/** A TPKT header, an X.224 connection request, and the security protocols on offer, as bits. */
export function rdpRequest(protocols: number): Buffer {
  return Buffer.concat([
    fromHex('03 00 0013', '0e e0 0000 0000 00', '01 00 0800'),
    Buffer.of(protocols, 0, 0, 0),
  ]);
}

export const RDP_PROTOCOLS = { legacy: 0, tls: 1, credSsp: 2 };

export const rdp: Service = {
  name: 'rdp',
  probe: rdpRequest(RDP_PROTOCOLS.tls | RDP_PROTOCOLS.credSsp),
  recognise: (response) =>
    response.length >= 11 && response.readUInt16BE(0) === 0x0300 && response[5] === CONNECTION_CONFIRM
      ? {}
      : undefined,
};

export const vnc: Service = {
  name: 'vnc',

  recognise(response) {
    const [banner, major, minor] = /^RFB (\d{3})\.(\d{3})(?=\n)/.exec(textOf(response)) ?? [];
    // The greeting names the protocol's version and not the program.
    return banner ? { product: 'VNC', version: `${Number(major)}.${Number(minor)}`, banner } : undefined;
  },
};

const TELNET_NEGOTIATION = /\xff[\xfb-\xfe].|\xff\xfa.*?\xff\xf0/gs;
const TELNET_PRODUCTS: ProductPatterns = [
  ['BusyBox', /BusyBox(?: v(\d[\d.]*))?/],
  ['Microsoft Telnet Service', /Microsoft Telnet/],
  ['MikroTik RouterOS', /MikroTik v(\d[\w.]*)/],
];

export const telnet: Service = {
  name: 'telnet',

  recognise(response) {
    const text = textOf(response);
    if (!/^[\r\n]*\xff[\xfb-\xfe]./s.test(text)) return undefined;
    const said = text.replace(TELNET_NEGOTIATION, '').trim();
    return { banner: firstLine(said), ...findProduct(said, TELNET_PRODUCTS) };
  },
};
