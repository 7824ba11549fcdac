import type { CheckInfo } from '../../../engine/check.js';

export const otherUsersRecord: CheckInfo = {
  id: 'other-users-record',
  title: "Another user's record can be read by its id",
  description:
    'The application looks the record up by the id in the request, and does not check that it belongs to the user or the tenant who asks.',
  severity: 'high',
  cwe: [639],
  remediation:
    'Look each record up among those that the signed-in user may see, and answer 404 or 403 for any other. An id that is hard to guess is no such check.',
  topics: ['application'],
  fix: {
    action: 'Check who owns a record before serving it',
    advice: {
      express: 'add the owner to the query, as in findOne({ _id: id, owner: req.user.id }).',
      laravel: "write a policy for the model, and call Gate::authorize('view', $record).",
      django: 'filter the queryset by request.user before get_object_or_404().',
      rails: 'look it up through the user, as in current_user.orders.find(params[:id]).',
      spring: 'check the owner with @PostAuthorize, or query by both id and owner.',
      aspnet: 'call IAuthorizationService.AuthorizeAsync() with the record as its resource.',
    },
  },
};
