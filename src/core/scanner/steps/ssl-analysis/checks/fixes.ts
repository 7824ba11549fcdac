import type { Fix } from '../../../fixes/fix.js';
import { forOutermost, ownAdvice } from '../../../fixes/fix.js';

/** For TLS 1.2, in OpenSSL's syntax. Every suite of TLS 1.3 is sound. */
const SUITES = 'ECDHE+AESGCM:ECDHE+CHACHA20';

export const MODERN_TLS: Fix = {
  action: 'Accept only modern TLS versions and suites',
  reason: 'Old versions and weak suites can let an attacker on the path read or change the traffic.',
  steps: ({ findings, stack }) => [
    ...ownAdvice(findings),
    ...forOutermost(stack, {
      nginx: `in the http block, and wherever a server overrides it: ssl_protocols TLSv1.2 TLSv1.3; ssl_ciphers ${SUITES};`,
      apache: `set "SSLProtocol -all +TLSv1.2 +TLSv1.3" and "SSLCipherSuite ${SUITES}".`,
      iis: 'turn the old versions off under SCHANNEL\\Protocols in the registry, and weak suites with Disable-TlsCipherSuite. Then restart Windows.',
      caddy: 'remove "protocols" and "ciphers" from the tls block. The defaults are sound.',
      tomcat: `set protocols="TLSv1.2+TLSv1.3" and ciphers="${SUITES}" on SSLHostConfig in server.xml.`,
      postfix:
        'in main.cf, set smtpd_tls_protocols and smtpd_tls_mandatory_protocols to >=TLSv1.2 (from Postfix 3.6), and smtpd_tls_ciphers and smtpd_tls_mandatory_ciphers to high.',
      dovecot: `set "ssl_min_protocol = TLSv1.2" and "ssl_cipher_list = ${SUITES}".`,
      postgresql: `in postgresql.conf, set ssl_min_protocol_version = 'TLSv1.2' and ssl_ciphers = '${SUITES}'.`,
      node: `give createServer() the options minVersion: 'TLSv1.2' and ciphers: '${SUITES}'.`,
      spring:
        'set server.ssl.enabled-protocols=TLSv1.2,TLSv1.3, and list only ECDHE and TLS 1.3 suites in server.ssl.ciphers.',
    }),
  ],
};

export const SOUND_CERTIFICATE: Fix = {
  action: 'Install a sound TLS certificate',
  steps: ({ findings, stack }) => [
    ...ownAdvice(findings),
    ...forOutermost(stack, {
      nginx: 'point ssl_certificate at a file with the certificate and then its intermediates, and reload.',
      apache:
        'point SSLCertificateFile at a file with the certificate and then its intermediates, and reload.',
      iis: "import the certificate and its intermediates into the computer's store, and choose it in the site's binding.",
      caddy:
        'for a public name, remove "tls internal" or the certificate files. Caddy then gets and renews one.',
      tomcat:
        'set certificateFile, certificateKeyFile and certificateChainFile on Certificate in server.xml.',
      postfix:
        'point smtpd_tls_cert_file at a file with the certificate and then its intermediates, and reload.',
      postgresql:
        'point ssl_cert_file at a file with the certificate and then its intermediates, and reload.',
      node: 'give createServer() the certificate and then its intermediates as cert.',
    }),
  ],
};
