import type { CheckInfo } from '../../../engine/check.js';

export const missingRoleCheck: CheckInfo = {
  id: 'missing-role-check',
  title: 'Page is served to a role that is not offered it',
  description:
    'The application shows the way to this page only to some users, but serves it to others who ask for its address.',
  severity: 'high',
  cwe: [862],
  remediation:
    'Check the role on the server for each request, and deny by default. Leaving a link out of a menu keeps nobody from the page.',
  topics: ['application'],
  fix: {
    action: 'Check the role on every restricted route',
    advice: {
      express: 'mount the middleware that checks the role on the whole router.',
      laravel: 'put the routes in a group with the can middleware.',
      django: 'add @permission_required or PermissionRequiredMixin to the view.',
      rails: 'check the role in a before_action of the restricted controllers.',
      spring: 'give the path a hasRole() rule in authorizeHttpRequests.',
      aspnet: 'add [Authorize(Roles = …)] or a policy to the controller.',
    },
  },
};
