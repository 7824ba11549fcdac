import type { CheckInfo } from '../../../engine/check.js';

export const graphqlIntrospection: CheckInfo = {
  id: 'graphql-introspection',
  title: 'GraphQL introspection is enabled',
  description: 'The service tells its whole schema, with the queries and mutations that no client uses.',
  severity: 'low',
  cwe: [200],
  remediation: 'Turn introspection off in production, unless the schema is meant to be public.',
};
