import type { ExternalResponse } from '../exchange.js';
import { type Mailer, postMail } from './mailer.js';

export const sendgrid: Mailer = {
  needs: ['sendgrid_api_key'],

  async send({ from, to, subject, text, messageId }, context) {
    const service = {
      name: 'SendGrid',
      baseUrl: (await context.setting('sendgrid_base_url')) ?? 'https://api.sendgrid.com',
      credentials: { authorization: `Bearer ${await context.setting('sendgrid_api_key')}` },
      isReceipt: ({ status }: ExternalResponse) => status === 202,
    };
    const body = JSON.stringify({
      personalizations: [{ to: to.map((email) => ({ email })) }],
      from: { email: from.address, name: from.name },
      subject,
      content: [{ type: 'text/plain', value: text }],
      headers: messageId && { 'Message-ID': messageId },
      // Tracking would send a sign-in link by way of SendGrid's own address.
      tracking_settings: { click_tracking: { enable: false, enable_text: false } },
    });
    return postMail(
      service,
      { path: 'v3/mail/send', headers: { 'content-type': 'application/json' }, body },
      context,
    );
  },
};
