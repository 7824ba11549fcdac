export { graphqlIntrospection } from './graphql-introspection.js';
export { missingAuthentication } from './missing-authentication.js';
export { missingRoleCheck } from './missing-role-check.js';
export { otherUsersRecord } from './other-users-record.js';
export { publicDescription } from './public-description.js';
