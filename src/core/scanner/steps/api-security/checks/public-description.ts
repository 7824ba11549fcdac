import type { CheckInfo } from '../../../engine/check.js';

export const publicDescription: CheckInfo = {
  id: 'api-description-public',
  title: 'API description is public',
  description: 'Anyone can read which operations the API has, and what each of them takes.',
  severity: 'info',
  cwe: [200],
  remediation:
    'Unless the API is meant for the public, serve its description only after a sign-in, or not at all.',
  topics: ['exposure'],
  fix: {
    action: 'Decide who may read the description of the API',
    advice: {
      spring: 'with springdoc, set springdoc.api-docs.enabled=false in production.',
      aspnet: 'call UseSwagger() or MapOpenApi() only if app.Environment.IsDevelopment().',
    },
  },
};
