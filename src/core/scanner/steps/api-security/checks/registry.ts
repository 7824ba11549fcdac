export { graphqlIntrospection } from './graphql-introspection.js';
export { missingAuthentication } from './missing-authentication.js';
export { publicDescription } from './public-description.js';
