import * as z from 'zod';
import { parseJson } from '../../../shared/readers/parse-json.js';
import type { ExternalResponse } from '../exchange.js';
import { type Mailer, postMail } from './mailer.js';

const receiptSchema = z.object({ id: z.string() });

export const mailgun: Mailer = {
  needs: ['mailgun_domain', 'mailgun_api_key'],

  async send({ from, to, subject, text, messageId }, context) {
    const pair = Buffer.from(`api:${await context.setting('mailgun_api_key')}`);
    const service = {
      name: 'Mailgun',
      baseUrl: (await context.setting('mailgun_base_url')) ?? 'https://api.mailgun.net',
      credentials: { authorization: `Basic ${pair.toString('base64')}` },
      isReceipt: ({ body }: ExternalResponse) => receiptSchema.safeParse(parseJson(body.toString())).success,
    };
    const quotedName = `"${from.name.replace(/["\\]/g, '\\$&')}"`;
    const form = new URLSearchParams({
      from: `${quotedName} <${from.address}>`,
      subject,
      text,
      'o:tracking': 'no',
    });
    for (const recipient of to) form.append('to', recipient);
    if (messageId) form.set('h:Message-Id', messageId);
    const request = {
      path: `v3/${await context.setting('mailgun_domain')}/messages`,
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: form.toString(),
    };
    return postMail(service, request, context);
  },
};
