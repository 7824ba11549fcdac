import type { CheckInfo } from '../../../engine/check.js';

export const missingAuthentication: CheckInfo = {
  id: 'api-missing-authentication',
  title: 'API operation answers without its declared authentication',
  description:
    'The description of the API says that this operation needs authentication, but it serves a request that carries none.',
  severity: 'high',
  cwe: [306],
  isOneFlawPerUnit: true,
  remediation:
    'Check credentials before the handler runs, for every route by default, and answer 401 without them. ' +
    'If the operation is meant to be public, declare that with "security: []".',
  topics: ['authentication', 'exposure'],
  testsTopic: 'authentication',
  fix: {
    action: 'Require authentication on every API route',
    advice: {
      express: 'mount the middleware that checks credentials with app.use(), before the routers.',
      laravel: 'put the routes in a group with the auth middleware.',
      django: 'with REST framework, set DEFAULT_PERMISSION_CLASSES to IsAuthenticated.',
      flask: 'check credentials in an @app.before_request function.',
      spring: 'end authorizeHttpRequests with anyRequest().authenticated().',
      aspnet: 'set a FallbackPolicy with RequireAuthenticatedUser().',
      rails: 'check credentials in a before_action of the base controller.',
    },
  },
  gathersUpTo: 'low',
};
