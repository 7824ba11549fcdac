import type { CheckInfo } from '../../../engine/check.js';

export const graphqlIntrospection: CheckInfo = {
  id: 'graphql-introspection',
  title: 'GraphQL introspection is enabled',
  description: 'The service tells its whole schema, with the queries and mutations that no client uses.',
  severity: 'low',
  cwe: [200],
  remediation: 'Turn introspection off in production, unless the schema is meant to be public.',
  topics: ['exposure'],
  fix: {
    action: 'Turn GraphQL introspection off',
    advice: {
      node: "set introspection: false in Apollo Server, or add graphql-js's NoSchemaIntrospectionCustomRule.",
      spring: 'set spring.graphql.schema.introspection.enabled=false.',
      ruby: 'call disable_introspection_entry_points in the schema.',
    },
  },
};
