import { GRADES, type TlsEndpoint } from '../../../shared/contracts/tls.js';
import { TLS_CHECKS } from './checks/registry.js';
import type { TlsFacts } from './tls-check.js';

// Lowering, rather than fixing, the grade keeps a well-run server with a private certificate above a careless one.
const STEPS_FOR_DISTRUST = 2;

/** The worst weakness sets the grade, and a certificate that proves no identity lowers it further. */
export function gradeOf(facts: TlsFacts): Pick<TlsEndpoint, 'grade' | 'grade_reasons'> {
  const weaknesses = TLS_CHECKS.flatMap((check) => check.judge(facts)).filter(
    ({ grading }) => grading !== 'A',
  );
  const reasons = weaknesses.map(({ evidence, grading }) => {
    const effect = grading === 'distrust' ? `${STEPS_FOR_DISTRUST} grades lower` : `at best ${grading}`;
    return `${evidence.summary} (${effect})`;
  });
  if (!facts.isComplete)
    return { grade: null, grade_reasons: ['The analysis was not finished', ...new Set(reasons)] };
  if (weaknesses.length === 0)
    return { grade: 'A', grade_reasons: ['No weakness that affects the grade was found'] };

  const worst = Math.max(
    ...weaknesses.map(({ grading }) => (grading === 'distrust' ? 0 : GRADES.indexOf(grading))),
  );
  const lowering = weaknesses.some(({ grading }) => grading === 'distrust') ? STEPS_FOR_DISTRUST : 0;
  return { grade: GRADES[worst + lowering] ?? 'F', grade_reasons: [...new Set(reasons)] };
}
