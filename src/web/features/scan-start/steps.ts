import {
  findStepId,
  type ResponseOf,
  SCAN_TYPE_IDS,
  SCAN_TYPES,
  type StepId,
} from '../../../core/shared/contracts/index.js';

export type StepOffer = ResponseOf<'listSteps'>['steps'][number];

/** The requested steps that the tier allows. */
export function allowedOf(offers: readonly StepOffer[], wanted?: readonly StepId[]): StepId[] {
  return offers.filter(({ id, locked }) => !locked && (wanted?.includes(id) ?? true)).map(({ id }) => id);
}

/** The steps that `?type=` and `?steps=` ask for. */
export function stepsAskedIn(query: URLSearchParams): StepId[] {
  const type = SCAN_TYPE_IDS.find((id) => id === query.get('type'));
  const names = query.getAll('steps').flatMap((list) => list.split(','));
  return [...(type ? SCAN_TYPES[type] : []), ...names.flatMap((name) => findStepId(name) ?? [])];
}
